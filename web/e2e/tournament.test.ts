import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { Arena } from '#harness/arena';
import { Tournament } from '#harness/tournaments';
import { discsOn, setUpLightArena } from '../testing/arena.ts';

const TOKEN = 'a-token-for-the-tournament-tests';
const arena = setUpLightArena(TOKEN);

async function signIn(page: Page) {
  await page.getByRole('link', { name: 'Sign in to estimate and start' }).click();
  await page.locator('input[type=password]').fill(TOKEN);
  await page.keyboard.press('Enter');
}

test('a tournament is estimated, started and followed to its standings over one connection', async () => {
  const { page, errors } = await arena.open('/tournaments');
  await page.getByText('No tournaments yet').waitFor();
  expect(await page.getByRole('checkbox', { name: /^human/ }).count()).toBe(0);
  for (const name of [/^random/, /^minimax/]) await page.getByRole('checkbox', { name }).check();
  await page.getByLabel('Pairs').fill('3');
  await page.waitForURL(/pairs=3/);
  await signIn(page);
  await expect
    .poll(() => page.getByRole('region', { name: 'Estimate' }).innerText())
    .toMatch(/Matches\s+6\b/);

  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.getByRole('button', { name: 'Start tournament' }).click();
  await page.getByText('Finished', { exact: true }).waitFor();
  await page.getByText('6 of 6').waitFor();
  await page.getByText('minimax won').waitFor();
  const names = page.getByRole('region', { name: 'Standings' }).getByRole('link');
  expect(await names.allInnerTexts()).toEqual(['minimax', 'random']);
  await page
    .getByRole('region', { name: 'Ratings' })
    .getByRole('link', { name: /minimax/ })
    .first()
    .waitFor();
  const id = page.url().split('/').at(-1);
  const streams = requests.filter((url) => /\/api\/events|\/stream/.test(url));
  expect(streams).toEqual([`${arena.stack().url}/api/events?topics=matches,tournament:${id}`]);

  await page.getByRole('link', { name: 'Matches', exact: true }).click();
  await expect.poll(() => page.getByRole('link', { name: / vs / }).count()).toBe(6);
  expect(errors).toEqual([]);
}, 60_000);

test('a tournament shows its boards, stops at its cap, resumes with a higher one and is cancelled', async () => {
  const { page } = await arena.open('/tournaments?agents=gated,random&pairs=1&concurrency=1&cost=1&calls=1');
  await signIn(page);
  await page.getByText('needs a price for "gated"').waitFor();
  expect(await page.getByRole('button', { name: 'Start tournament' }).isDisabled()).toBe(true);
  await page.getByLabel('Cost cap').fill('');
  await page.getByRole('button', { name: 'Start tournament' }).click();
  await page.getByRole('link', { name: 'gated vs random' }).click();
  await page.getByRole('link', { name: 'Part of a tournament' }).click();

  const spectator = await arena.open('/', { viewport: { width: 375, height: 800 } });
  await spectator.page.getByRole('link', { name: /^Round robin of 2 Running/ }).click();
  await spectator.page.getByRole('link', { name: 'Sign in to pause or cancel' }).waitFor();
  const wall = spectator.page.getByRole('region', { name: 'Boards' });
  await wall.getByRole('link').waitFor();
  const discs = await discsOn(wall)();
  await arena.release('3');
  await expect.poll(discsOn(wall)).toBeGreaterThan(discs);
  await page.getByText('It has reached its max_calls').waitFor();
  await page.getByRole('figure', { name: 'Cost' }).getByText('unknown', { exact: true }).waitFor();
  expect(await spectator.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);

  await page.getByRole('button', { name: 'Resume' }).click();
  await page.getByLabel('Call cap').fill('50');
  await page.getByRole('button', { name: 'Resume with these limits' }).click();
  await spectator.page.getByText('Cap of 50').waitFor();
  await page.getByRole('button', { name: 'Pause' }).click();
  await spectator.page.getByText('Paused on request.').waitFor();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'End the tournament' }).click();
  await spectator.page.getByText('Cancelled on request.').waitFor();
  expect(spectator.errors).toEqual([]);
}, 60_000);

test('a Limits form that was opened earlier keeps a cap that was set elsewhere', async () => {
  const { page } = await arena.open('/tournaments?agents=gated,random&pairs=1&concurrency=1');
  await signIn(page);
  await page.getByRole('button', { name: 'Start tournament' }).click();
  await page.getByRole('button', { name: 'Limits' }).click();
  await page.getByLabel('Matches at once').fill('2');

  const api = new Arena(arena.stack().url, { authorization: `Bearer ${TOKEN}` });
  const tournament = new Tournament(api, page.url().split('/').at(-1)!);
  await tournament.steer('resume', { max_calls: 70 });
  await expect.poll(() => page.getByLabel('Call cap').inputValue()).toBe('70');
  await page.getByRole('button', { name: 'Apply these limits' }).click();
  expect(await tournament.until({ concurrency: 2 })).toMatchObject({ max_calls: 70 });
  await tournament.steer('cancel');
}, 60_000);
