import type { Page } from 'playwright-core';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { BLANK, discsOn, SCRIPT, setUpArena } from '../testing/arena.ts';

const TOKEN = 'a-token-that-only-this-test-knows';
const SIGNED_IN = { extraHTTPHeaders: { Authorization: `Bearer ${TOKEN}` } };
const opening = SCRIPT.slice(0, 10);
const arena = setUpArena(TOKEN);

const playScript = async () =>
  `/matches/${await arena.play({ agent_a: 'scripted', agent_b: 'scripted', opening })}`;
const panelOn = (page: Page) => page.getByRole('region', { name: 'Analysis' });
const valuesOn = (page: Page) => async () =>
  (await page.getByRole('list', { name: "Each column's value" }).locator('li').allTextContents()).join(' ');
const askedBy = (page: Page, path: string) =>
  page.evaluate(
    (part) => performance.getEntriesByType('resource').filter(({ name }) => name.includes(part)).length,
    path,
  );

let match: string;
beforeAll(async () => {
  match = await playScript();
});

test('a replay shows values, marks, accuracy and where the game was lost', async () => {
  const { page, errors } = await arena.open(match, SIGNED_IN);
  const panel = panelOn(page);
  const jump = panel.getByRole('button', { name: 'Go to the losing move' });
  await panel.getByText('Winning move').waitFor();
  expect(await panel.getByRole('figure').allTextContents()).toEqual([
    'Accuracy67%1 mistake, 1 blunder',
    'Accuracy60%2 blunders',
  ]);
  const moves = page.getByRole('region', { name: 'Moves' });
  expect(await moves.getByRole('button', { name: /^11 .*Mistake/ }).count()).toBe(1);
  expect(await moves.getByRole('img', { name: 'Blunder' }).count()).toBe(3);
  expect(await askedBy(page, '/api/analysis')).toBe(0);

  await jump.click();
  await panel.getByText('Blunder, and the losing move').waitFor();
  await panel.getByText('Turns a win into a loss. Best was column 0, 2, 3, 5 or 6.').waitFor();
  await expect.poll(valuesOn(page)).toBe('Loss Win Loss Loss Full Loss Loss');
  await page.getByRole('listitem', { name: 'Column 1: Win, played next' }).waitFor();

  const chart = panel.getByRole('slider', { name: 'Value over time' });
  await chart.press('ArrowRight');
  await chart.press('ArrowRight');
  await panel.getByText('The game was already lost. Missed a block.').waitFor();
  await chart.press('ArrowRight');
  await panel.getByText('Missed a win in one.').waitFor();

  const { width } = (await chart.boundingBox())!;
  await chart.click({ position: { x: (width * 13) / SCRIPT.length, y: 5 } });
  await expect.poll(discsOn(page)).toBe(13);
  await page.getByRole('slider', { name: 'Position' }).fill('18');
  expect(await chart.getAttribute('aria-valuetext')).toBe('Move 18 of 25. With perfect play: O wins');

  await page.getByRole('switch', { name: 'Show analysis' }).click();
  await page.waitForURL(/(?=.*analysis=off)(?=.*ply=18)/);
  await page.reload();
  await page.getByRole('button', { name: "Show each column's value" }).waitFor();
  expect(await page.getByRole('img', { name: 'Blunder' }).count()).toBe(0);
  expect(errors).toEqual([]);
});

test('answers are kept, a position scrubbed past costs nothing, and one left behind is aborted', async () => {
  const { page } = await arena.open(BLANK, SIGNED_IN);
  const asked: number[] = [];
  let isHard = false;
  // Leave the request unanswered, as if the position were hard to solve.
  await page.route('**/api/analysis?*', (route) =>
    isHard ? asked.push(route.request().url().split(',').length) : route.continue(),
  );
  await page.goto(`${match}?ply=12`);
  await expect.poll(valuesOn(page)).toBe('Loss Loss Draw Loss Draw Loss Draw');
  isHard = true;
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);

  for (let ply = 13; ply <= 19; ply++) await page.keyboard.press('ArrowRight');
  await page.clock.resume();
  await expect.poll(() => asked).toEqual([19]);

  const aborted = page.waitForEvent('requestfailed', (request) => request.url().includes('/api/analysis'));
  await page.getByRole('slider', { name: 'Position' }).fill('12');
  await aborted;
  expect(await valuesOn(page)()).toBe('Loss Loss Draw Loss Draw Loss Draw');
  expect(asked).toEqual([19]);
});

test('live, the analysis is off until a spectator turns it on', async () => {
  const id = await arena.start({ agent_a: 'gated', agent_b: 'scripted', opening });
  const { page, errors } = await arena.open(`/matches/${id}`, SIGNED_IN);
  await page.getByRole('heading', { name: 'gated is thinking' }).waitFor();
  expect(await page.getByRole('switch', { name: 'Show analysis' }).isChecked()).toBe(false);
  expect(await askedBy(page, '/api/analysis')).toBe(0);

  await page.getByRole('button', { name: "Show each column's value" }).click();
  await page.waitForURL(/analysis=on/);
  await expect.poll(valuesOn(page)).toBe('Draw Win Win Loss Win Loss Draw');
  await arena.release('0');
  await expect.poll(valuesOn(page)).toBe('Loss Loss Draw Loss Draw Loss Draw');

  await page.getByRole('button', { name: 'Cancel match' }).click();
  await page.getByRole('button', { name: 'End it with no winner' }).click();
  await panelOn(page).getByText('No losing move').waitFor();
  expect(errors).toEqual([]);
});

test('a visitor who is not signed in is told so, and nothing is asked', async () => {
  const { page, errors } = await arena.open(`${match}?ply=12`);
  await page.getByRole('link', { name: "Sign in to see each column's value" }).waitFor();
  await page.keyboard.press('ArrowRight');
  await page.waitForURL(/ply=13/);
  expect([await askedBy(page, '/api/analysis'), await askedBy(page, '/api/history/')]).toEqual([0, 0]);
  expect(errors).toEqual([]);
});

test('while the analyst is stuck or busy the page says so, and then fills in without moving', async () => {
  const analysts = await arena.stack().pids('analyst');
  const signal = (name: NodeJS.Signals) => {
    for (const pid of analysts) process.kill(pid, name);
  };
  signal('SIGSTOP');
  onTestFinished(() => signal('SIGCONT'));
  const { page } = await arena.open(BLANK, {
    ...SIGNED_IN,
    viewport: { width: 375, height: 740 },
  });
  await page.route('**/api/analysis?*', (route) => route.fulfill({ status: 429 }));
  await page.goto(await playScript());
  await page.getByRole('slider', { name: 'Position' }).fill('20');
  await page.getByText('The analyst is busy.').waitFor();
  await page.getByText('Grading is pending.').waitFor();
  const layout = () =>
    Promise.all([page.getByRole('img', { name: /^Board/ }).boundingBox(), panelOn(page).boundingBox()]);
  const before = await layout();

  signal('SIGCONT');
  await page.unrouteAll();
  await expect.poll(valuesOn(page)).toBe('Loss Win Loss Loss Full Loss Loss');
  await page.getByText('Best was column').waitFor();
  expect(await layout()).toEqual(before);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
});
