import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { MatchDetail } from '#contracts';
import { Arena } from '#harness/arena';
import { launchBrowser, openTab } from '#harness/browser';
import { startLightStack } from '#harness/light-stack';
import { scratchFolder } from '#harness/run';
import { Tournament } from '#harness/tournaments';
import { discsOn } from '../testing/arena.ts';

const HOSTILE = '</script><!-- <script>\u2028<img src="x" onerror="alert(1)">';
const SECRETS = [
  'said-in-reply',
  'said-in-reasoning',
  'said-on-stderr',
  'private-argument',
  'private-prompt',
];
const AGENTS = `agents:
  talker:
    kind: command
    command: [sh, talker.sh, private-argument]
    prompt: "private-prompt {board}"
    price: { call: 0.01 }
`;
// The bot always answers 3, so it loses or forfeits once that column is full.
const TALKER = `echo said-on-stderr >&2; echo '<think>said-in-reasoning</think>said-in-reply ${HOSTILE}'; echo 3`;
const UNKNOWN_ID = '00000000-0000-4000-8000-000000000001';

const folder = scratchFolder('report');
const results: Record<string, unknown> = {};
let browser: Browser;
let match: MatchDetail;

// Every report is written first. The stack is stopped before any test opens one.
beforeAll(async () => {
  browser = await launchBrowser();
  const stack = await startLightStack({
    agents: AGENTS,
    files: { 'talker.sh': TALKER },
    without: ['mongodb'],
  });
  const arena = new Arena(stack.url);
  const report = async (name: string, ...args: string[]) => {
    results[name] = await stack.agora('report', ...args, '--output', join(folder, `${name}.html`));
  };
  try {
    const tournament = await Tournament.start(arena, {
      agents: ['talker', 'greedy'],
      pairs: 2,
      seed: 1,
    });
    await vi.waitUntil(async () => (await tournament.view()).status === 'finished', { timeout: 120_000 });
    const earlier = await stack.agora('exam', 'greedy', 'random', '--positions', '2', '--json');
    await stack.agora('exam', 'talker', 'minimax', '--positions', '12', '--seed', '1');
    await Promise.all([
      report('exam', '--exam', 'latest'),
      report('public', '--tournament', 'latest', '--anchor', 'greedy=1234'),
      report('private', '--tournament', 'latest', '--exam', 'latest', '--replies'),
      report(
        'several',
        '--tournament',
        'latest',
        '--exam',
        'latest',
        '--exam',
        JSON.parse(earlier.stdout).id,
      ),
      report('unknown', '--tournament', UNKNOWN_ID),
      report('unnamed'),
    ]);
    match = await arena.json(`/api/history/${(await tournament.matches())[0]?.id}`);
    await arena.post(`/api/tournaments/${tournament.id}/void`);
    await writeFile(
      join(folder, 'void.html'),
      await (await fetch(`${stack.url}/api/report?tournament=${tournament.id}`)).text(),
    );
  } finally {
    await stack.stop();
  }
}, 240_000);

afterAll(() => browser?.close());

async function open(name: string, hash = '', options?: BrowserContextOptions) {
  const url = pathToFileURL(join(folder, name)).href;
  const tab = await openTab(browser, { baseURL: url, ...options });
  onTestFinished(() => tab.page.close());
  const requests: string[] = [];
  tab.page.on('request', (request) => requests.push(request.url()));
  await tab.page.goto(url + hash);
  return { ...tab, fetched: () => requests.filter((each) => each !== url && !each.startsWith('data:')) };
}

/** Saves a figure and opens its file, whose parser would reject any malformed XML. */
async function saveFigure(page: Page, title: string) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: `Save as SVG: ${title}` }).click(),
  ]);
  const name = download.suggestedFilename();
  await download.saveAs(join(folder, name));
  const svg = await readFile(join(folder, name), 'utf8');
  expect(svg).not.toMatch(/class=|var\(|oklab|light-dark|foreignObject|href/);
  const saved = (await open(name)).page;
  expect(await saved.locator('parsererror').count()).toBe(0);
  return { svg, texts: await saved.locator('text').allTextContents() };
}

test('a match is replayed with its grades from the file, with no server and no request', async () => {
  const { page, errors, fetched } = await open('public.html');
  await page.getByText('Connect Four round robin: 4 games').waitFor();
  expect(await page.getByRole('table', { name: 'Ratings' }).innerText()).toMatch(
    /greedy.*1234.*talker.*Provisional/s,
  );
  expect(await page.getByText('Grading had not reached').count()).toBe(0);

  await page.getByRole('link', { name: 'Replays' }).click();
  await page.getByText('Matches 1 to 4 of 4').waitFor();
  await page.getByRole('link', { name: / vs / }).first().click();
  await expect.poll(discsOn(page.getByRole('img', { name: /^Board/ }))).toBe(match.moves.length);
  await page.getByRole('slider', { name: 'Value over time' }).waitFor();
  await page.getByRole('button', { name: 'First position' }).click();
  await expect.poll(discsOn(page.getByRole('img', { name: /^Board/ }))).toBe(0);
  await page.getByRole('button', { name: 'Play (Space)' }).click();
  await expect.poll(discsOn(page.getByRole('img', { name: /^Board/ }))).toBeGreaterThan(0);

  const blunders = match.turns.filter(({ grade }) => grade === 'blunder');
  expect(blunders).not.toEqual([]);
  await page.getByRole('button', { name: 'Last position' }).click();
  const marks = page.getByRole('region', { name: 'Moves' }).getByRole('img', { name: 'Blunder' });
  expect(await marks.count()).toBe(blunders.length);
  await marks.first().click();
  await page.getByText(/Turns a (win|draw) into a loss/).waitFor();
  expect([errors, fetched()]).toEqual([[], []]);
}, 60_000);

test("the file's policy blocks a request, whatever makes it", async () => {
  const { page } = await open('public.html');
  const directive = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        new Image().src = 'beside-the-report.png';
      }),
  );
  expect(directive).toBe('img-src');
});

test('prompts, replies and private settings are in the file only with --replies, and stay text', async () => {
  const without = `${await readFile(join(folder, 'public.html'))}${await readFile(join(folder, 'exam.html'))}`;
  const withReplies = await readFile(join(folder, 'private.html'), 'utf8');
  expect(SECRETS.filter((secret) => without.includes(secret))).toEqual([]);
  expect(SECRETS.filter((secret) => withReplies.includes(secret))).toEqual(SECRETS);

  const turn = match.turns.find(({ agent, column }) => agent === 'talker' && column !== null)!;
  const { page, errors } = await open('private.html', `#/matches/${match.id}?ply=${turn.ply + 1}`);
  expect(await page.getByText('said-in-reply').first().textContent()).toContain(HOSTILE);
  expect(await page.locator('img').count()).toBe(0);
  expect(errors).toEqual([]);
});

test('figures are saved as standalone SVG, in light colours from a dark page', async () => {
  const { page, errors } = await open('public.html', '', { colorScheme: 'dark' });
  const ratings = await saveFigure(page, 'Ratings');
  expect(ratings.texts).toEqual(expect.arrayContaining(['Ratings', 'greedy', 'talker', 'Provisional']));
  expect(ratings.svg).toContain('fill="#171b24"');
  expect((await saveFigure(page, 'Strength against cost')).texts).toContain('talker');
  await page.getByRole('link', { name: / vs / }).first().click();
  expect((await saveFigure(page, match.agent_a)).texts).toEqual(expect.arrayContaining(['X wins', '??']));
  expect(errors).toEqual([]);
}, 60_000);

test("an exam's report has its figures and every answer, and the heat map leads to positions", async () => {
  const { page, errors, fetched } = await open('exam.html');
  expect((await saveFigure(page, 'Exam scores')).texts).toEqual(
    expect.arrayContaining(['talker', 'minimax']),
  );
  expect((await saveFigure(page, 'Right answers')).texts).toEqual(
    expect.arrayContaining(['talker', 'Level']),
  );
  await page.getByRole('button', { name: 'Show more' }).click();
  expect(await page.getByText(/chose column|named no column/).count()).toBe(24);

  const total = page.getByRole('table', { name: 'talker by level and theme' }).getByRole('link').last();
  const right = Number.parseInt(await total.innerText(), 10);
  await total.click();
  await page.getByRole('link', { name: 'Next' }).click();
  await expect.poll(() => page.getByRole('heading', { name: /^Position \d/ }).count()).toBe(2);
  await page.getByLabel('Show').selectOption('wrong');
  await expect
    .poll(() => page.getByRole('heading', { name: /^Position \d/ }).count())
    .toBe(Math.min(10, 12 - right));
  expect(await page.getByText('Right', { exact: true }).count()).toBe(0);
  expect([errors, fetched()]).toEqual([[], []]);

  const withReplies = (await open('private.html')).page;
  expect(await withReplies.getByText('said-in-reply').first().textContent()).toContain(HOSTILE);
}, 60_000);

test('a report of several runs gives each landmark a name of its own', async () => {
  const { page } = await open('several.html');
  await expect.poll(() => page.getByRole('heading', { name: 'Exam of 2 agents' }).count()).toBe(2);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ runOnly: ["landmark-unique"], preload: false })');
  expect(violations.flatMap(({ nodes }) => nodes.map(({ html }) => html))).toEqual([]);
});

test('a void tournament says so, has no ratings, and fits a phone', async () => {
  const { page } = await open('void.html', '', { viewport: { width: 375, height: 800 } });
  await page.getByText('This run is void').waitFor();
  expect(await page.getByRole('list', { name: 'Ratings' }).count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
});

test('an unknown run, or none, is refused and leaves no file', async () => {
  expect(results.unknown).toMatchObject({
    exitCode: 64,
    stderr: expect.stringContaining(`no tournament ${UNKNOWN_ID}`),
  });
  expect(results.unnamed).toMatchObject({
    exitCode: 64,
    stderr: expect.stringContaining('--tournament latest'),
  });
  expect((await readdir(folder)).filter((name) => /^un|partial/.test(name))).toEqual([]);
});
