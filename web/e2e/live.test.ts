import { expect, test } from 'vitest';
import { discsOn, setUpArena } from '../testing/arena.ts';

const arena = setUpArena();

test('minimax against random starts in one click, plays out live, and is in history after a restart', async () => {
  const { page, errors } = await arena.open('/', { reducedMotion: 'no-preference' });
  await page.getByText('No results yet').waitFor();
  // Observed from inside the page, so that a busy machine cannot miss a step.
  const discCounts = await page.evaluateHandle(() => {
    const seen = new Set<number>();
    new MutationObserver(() => {
      if (document.querySelector('[aria-label=Position]'))
        seen.add(document.querySelectorAll('[data-disc]').length);
    }).observe(document.body, { childList: true, subtree: true });
    return seen;
  });
  await page.getByRole('button', { name: 'Start match' }).click();
  await page.getByRole('heading', { name: 'minimax vs random' }).waitFor();
  await expect.poll(() => discCounts.evaluate((seen) => [...seen].slice(0, 4))).toEqual([0, 1, 2, 3]);

  await page.getByRole('button', { name: 'Rematch', exact: true }).waitFor();
  await page.keyboard.press('End');
  const result = page.getByRole('heading', { name: /wins$|^Draw$/ });
  const headline = await result.innerText();
  const discs = await discsOn(page)();
  expect(discs).toBeGreaterThanOrEqual(7);
  expect(errors).toEqual([]);

  await arena.stack().restart();
  await page.goto('/history');
  await page.getByRole('link', { name: /^minimax vs random/ }).click();
  expect(await result.innerText()).toBe(headline);
  expect(await discsOn(page)()).toBe(discs);
}, 120_000);

test('a slow match shows who is thinking, outlives a reload and the gateway, and can be cancelled', async () => {
  const { page, errors } = await arena.open('/');
  await page.getByLabel('Moves second').selectOption('gated');
  await page.getByRole('button', { name: 'Swap sides' }).click();
  await page.getByText('Opening and timeout').click();
  await page.getByLabel('Opening', { exact: true }).fill('3333333');
  await page.getByText(/into a full column/).waitFor();
  await page.getByLabel('Opening', { exact: true }).fill('3 3');
  await page.getByLabel('Seconds per move').fill('600');
  await page.getByRole('button', { name: 'Start match' }).click();

  const thinking = page.getByRole('heading', { name: 'gated is thinking' });
  await thinking.waitFor();
  await page.getByText('The agent has 10 min').waitFor();
  await expect.poll(() => page.getByRole('timer').innerText()).not.toBe('0:00');

  const spectator = await arena.open('/');
  const wall = spectator.page.getByRole('region', { name: 'Playing now' });
  await expect.poll(discsOn(wall)).toBe(2);

  await arena.release('I would rather not say.');
  await page.getByText('Asking gated again').waitFor();
  await page.reload();
  await page.getByText('Asking gated again').waitFor();
  await arena.release('0');
  await expect.poll(discsOn(page)).toBe(4);
  await expect.poll(discsOn(wall)).toBe(4);
  expect(errors).toEqual([]);

  const toast = page.getByText('Reconnecting');
  // Pause the supervisor, or it could restart the gateway before the test sees the outage.
  const supervisor = (await arena.stack().status()).supervisor_pid!;
  process.kill(supervisor, 'SIGSTOP');
  try {
    for (const pid of await arena.stack().pids('gateway')) process.kill(pid, 'SIGKILL');
    await toast.waitFor();
  } finally {
    process.kill(supervisor, 'SIGCONT');
  }
  await arena.release('6');
  await expect.poll(discsOn(page)).toBe(6);
  await toast.waitFor({ state: 'hidden' });
  expect(await page.getByRole('img', { name: '1 rejected attempt' }).count()).toBe(1);

  await page.getByRole('button', { name: 'Cancel match' }).click();
  await page.getByRole('button', { name: 'End it with no winner' }).click();
  await page.getByRole('heading', { name: 'Cancelled' }).waitFor();
  await page.getByText('Unrated').waitFor();
  await wall.getByText('Nobody is playing').waitFor();
  expect(await page.getByRole('timer').count()).toBe(0);
}, 120_000);
