import { readFile } from 'node:fs/promises';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { agentProfileSchema, ratingSchema, tournamentCreatedSchema } from '#contracts';
import { launchBrowser, openTab } from '#harness/browser';
import { type Stack, startStack } from '#harness/stack';
import { discsOn } from '../testing/arena.ts';

const TOKEN = 'a-token-that-only-this-test-knows';
const headers = { Authorization: `Bearer ${TOKEN}` };
const AGENTS = `agents:
  priced: { kind: command, command: [sh, cycle.sh, '1'], price: { call: 0.002 }, concurrency: 3 }
  unpriced: { kind: command, command: [sh, cycle.sh, '3'] }
`;
// Walks across the columns, so it seldom meets a full one.
const BOT = 'echo $(( $(echo "$AGORA_MOVES" | wc -c) / 4 * $1 % 7 ))';

let browser: Browser;
let stack: Stack;
let tournament: string;

const read = async (path: string) => (await fetch(stack.url + path, { headers })).json();
const profileOf = async (agent: string) => agentProfileSchema.parse(await read(`/api/leaderboard/${agent}`));
const overflowOf = (page: Page) =>
  page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);

async function open(path: string, options?: BrowserContextOptions) {
  const tab = await openTab(browser, { baseURL: stack.url, ...options });
  onTestFinished(() => tab.page.close());
  await tab.page.goto(path);
  return tab;
}

beforeAll(async () => {
  browser = await launchBrowser();
  stack = await startStack({ agents: AGENTS, files: { 'cycle.sh': BOT }, env: { AGORA_TOKEN: TOKEN } });
  const response = await fetch(`${stack.url}/api/tournaments`, {
    method: 'POST',
    headers: { ...headers, 'Content-Type': 'application/json' },
    body: JSON.stringify({ agents: ['minimax', 'priced', 'unpriced'], pairs: 1, seed: 1 }),
  });
  tournament = tournamentCreatedSchema.parse(await response.json()).tournament_id;
  await vi.waitFor(
    async () => {
      const ratings = ratingSchema.array().parse(await read('/api/leaderboard'));
      expect(ratings.map(({ games }) => games)).toEqual([4, 4, 4]);
      expect((await profileOf('priced')).worst_blunders).not.toEqual([]);
    },
    { timeout: 60_000, interval: 200 },
  );
});
afterAll(() => Promise.all([browser?.close(), stack?.stop()]));

test('the leaderboard leads through its plot to an agent, and on to a blunder', async () => {
  const { page, errors } = await open('/leaderboard', { extraHTTPHeaders: headers });
  const rows = page.getByRole('table', { name: 'Ratings' }).locator('tbody tr');
  await expect.poll(() => rows.count(), { timeout: 30_000 }).toBe(3);
  expect(await rows.first().textContent()).toMatch(
    /^1minimaxProvisional.*4 \/ 0 \/ 04 games.*free0 tokens$/s,
  );
  expect(await rows.first().textContent()).toContain('0% unreadable0% cut off0% full column');
  expect(await rows.filter({ hasText: 'unpriced' }).textContent()).toMatch(/unknowntokens unknown$/);

  await expect.poll(() => rows.first().textContent()).toContain('4 of 4 graded');

  await page.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Ratings as LaTeX' }).click();
  expect((await download).suggestedFilename()).toBe('ratings.tex');
  expect(await readFile(await (await download).path(), 'utf8')).toMatch(
    /\\midrule\s+1 & minimax & .* 4--0--0 /,
  );

  const panel = page.getByRole('region', { name: 'Strength against cost' });
  expect(await panel.getByRole('list', { name: 'The frontier' }).textContent()).toMatch(/^priced\$0/);
  expect(await panel.getByRole('list', { name: 'Cost unknown' }).textContent()).toMatch(/^unpriced/);
  await expect.poll(() => panel.locator('svg a text').allTextContents()).toEqual(['minimax', 'priced']);
  await panel.getByRole('link', { name: /^priced: .*\$0\.0\d+ a game/ }).press('Enter');

  await page.getByRole('heading', { name: 'priced', exact: true }).waitFor();
  await page.reload();
  await page.getByRole('row', { name: 'minimax 0 / 0 / 2 0%' }).waitFor();
  const blunder = page.getByRole('region', { name: 'Worst blunders' }).getByRole('link').first();
  const move = Number((await blunder.textContent())?.match(/Move (\d+)/)?.[1]);
  await blunder.click();
  await page.waitForURL(new RegExp(`/matches/.*ply=${move}$`));
  await page
    .getByRole('region', { name: 'Analysis' })
    .getByText(/Turns a \w+ into a loss/)
    .waitFor();
  expect(await discsOn(page)()).toBe(move);
  expect(errors).toEqual([]);
});

test('an anchor is chosen on the page and reaches the downloads, and a wrong one is explained', async () => {
  const { page } = await open('/leaderboard?anchor=nobody%3D1500');
  await page.getByRole('alert').getByText('"nobody" cannot be the anchor').waitFor();
  await page.getByLabel('Anchor agent').selectOption('minimax');
  await page.getByLabel('Anchor rating').fill('2000');
  await page.getByRole('button', { name: 'Pin' }).click();
  await page.getByText('The anchor, minimax, is pinned at 2000').waitFor();
  await page.reload();
  const first = page.getByRole('table', { name: 'Ratings' }).locator('tbody tr').first();
  expect(await first.textContent()).toContain('2000anchor');
  await page
    .getByRole('table', { name: 'Accuracy by level' })
    .getByRole('row', { name: /^minimax.*100%/ })
    .waitFor();

  await page.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Ratings as Markdown' }).click();
  expect(await readFile(await (await download).path(), 'utf8')).toContain('pinned at 2000');
});

test('on a phone, an export asks for the token and then follows the filters', async () => {
  const { page, errors } = await open(`/history?tournament=${tournament}&agent=priced`, {
    viewport: { width: 375, height: 800 },
  });
  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('link', { name: 'Sign in to export' }).click();
  await page.locator('input[type=password]').fill(TOKEN);
  await page.keyboard.press('Enter');

  await page.getByRole('button', { name: 'Export' }).press('Enter');
  await page.getByText('All matches of priced in this tournament').waitFor();
  expect(await overflowOf(page)).toBeLessThanOrEqual(0);
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Matches as JSON Lines' }).click();
  const lines = (await readFile(await (await download).path(), 'utf8')).trim().split('\n');
  expect(lines).toEqual(Array(4).fill(expect.stringContaining('"priced"')));

  await page.getByRole('button', { name: 'Clear the tournament filter' }).click();
  await page.waitForURL('/history?agent=priced');
  for (const [path, text] of [
    ['/roster', '$0.002 a call'],
    ['/leaderboard/priced', 'Ranked'],
    [`/leaderboard?tournament=${tournament}`, 'from 6 rated games'],
  ] as const) {
    await page.goto(path);
    await page.getByText(text).waitFor();
    expect(await overflowOf(page), path).toBeLessThanOrEqual(0);
  }
  expect(errors).toEqual([]);
});

test('only the operator can void, and the pages then say so', async () => {
  const refused = await fetch(`${stack.url}/api/tournaments/${tournament}/void`, { method: 'POST' });
  expect(refused.status).toBe(401);
  const { page, errors } = await open(`/tournaments/${tournament}`, { extraHTTPHeaders: headers });
  await page.getByRole('button', { name: 'Void', exact: true }).click();
  await page.getByText('This tournament is void.').waitFor();
  expect(await read('/api/leaderboard')).toEqual([]);
  await page.getByRole('button', { name: 'Unvoid' }).click();
  await page.getByRole('heading', { name: 'Ratings' }).waitFor();

  const [match] = await read('/api/history');
  await page.goto(`/matches/${match.id}`);
  await page.getByRole('button', { name: 'Void', exact: true }).click();
  await page.getByTitle('Left out of ratings and statistics.').waitFor();
  await page.getByRole('button', { name: 'Unvoid' }).click();
  await page.getByRole('button', { name: 'Void', exact: true }).waitFor();
  expect(errors).toEqual([]);
});
