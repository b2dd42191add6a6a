import { beforeAll, expect, test } from 'vitest';
import { discsOn, HTML_REPLY, setUpLightArena } from '../testing/arena.ts';

const TOKEN = 'a-token-that-only-this-test-knows';
const arena = setUpLightArena(TOKEN);

/** After this opening, the agent `markup` wins with its first move. */
let shortMatch: string;
beforeAll(async () => {
  shortMatch = `/matches/${await arena.play({ agent_a: 'markup', agent_b: 'random', opening: [0, 1, 0, 1, 0, 1] })}`;
});

test('anyone can replay with keys, scrubber and move list, and the URL keeps the place', async () => {
  const { page, errors } = await arena.open(shortMatch);
  const shows = async (discs: number, search: string) => {
    await expect.poll(discsOn(page)).toBe(discs);
    await expect.poll(() => new URL(page.url()).search).toBe(search);
  };
  await page.getByRole('heading', { name: 'markup wins' }).waitFor();
  expect(await page.locator('[data-winning-line]').count()).toBe(1);

  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  await shows(5, '?ply=5');
  expect(await page.locator('[data-winning-line]').count()).toBe(0);
  await page.getByRole('status').getByText('Move 5: the opening drops X in column 0.').waitFor();
  await page.reload();
  await shows(5, '?ply=5');
  await page.keyboard.press('Home');
  await shows(0, '?ply=0');
  await page.getByRole('slider', { name: 'Position' }).fill('2');
  await page.keyboard.press('ArrowRight');
  await shows(3, '?ply=3');
  await page.getByRole('region', { name: 'Moves' }).getByRole('button').nth(4).click();
  await shows(5, '?ply=5');
  await page.getByRole('button', { name: 'Play (Space)' }).click();
  await shows(7, '');
  expect(errors).toEqual([]);
});

test('signing in leads back to the prompt and the reply, which stays text', async () => {
  const { page } = await arena.open(shortMatch);
  await page.getByRole('link', { name: 'Sign in to read them' }).click();
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').waitFor();
  await page.getByLabel('Token').fill(TOKEN);
  await page.keyboard.press('Enter');

  const turn = page.getByRole('article', { name: 'Move 7' });
  await turn.getByText('Prompt', { exact: true }).click();
  const [reply, stderr, prompt] = await turn.locator('pre').allTextContents();
  expect(reply?.trim()).toBe(HTML_REPLY);
  expect(stderr).toContain('searched 7 nodes');
  expect(prompt).toContain('X O . . . . .');
  expect(await turn.locator('img, b').count()).toBe(0);
  expect(await turn.getByText('unknown', { exact: true }).count()).toBe(2);
  expect(await page.evaluate(() => document.cookie)).toBe('');

  await page.getByRole('button', { name: 'Swap and rematch' }).click();
  await page.getByRole('heading', { name: 'random vs markup' }).waitFor();
  await page.goto(shortMatch);
  await turn.waitFor();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('link', { name: 'Sign in for a rematch' }).waitFor();
  expect(await turn.count()).toBe(0);
});

test('long reasoning is folded, and is fetched whole only when it is opened', async () => {
  const id = await arena.play({ agent_a: 'thinker', agent_b: 'random', opening: [0, 1, 0, 1, 0, 1] });
  const { page, errors } = await arena.open(`/matches/${id}`, {
    extraHTTPHeaders: { Authorization: `Bearer ${TOKEN}` },
  });
  const turn = page.getByRole('article', { name: 'Move 7' });
  await page.getByRole('region', { name: 'Whole match' }).getByText('$0.25').waitFor();
  expect(await turn.locator('pre:visible').allTextContents()).toEqual(['0']);
  const fetchedBytes = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .filter(({ name }) => name.includes('/api/history/'))
      .map((entry) => entry.toJSON().decodedBodySize),
  );
  expect(Math.max(...fetchedBytes)).toBeLessThan(10_000);

  await turn.getByText('Reasoning', { exact: true }).click();
  const reasoning = await turn.getByText('That is all.').textContent();
  expect(reasoning).toBe(`${'Column 2 looks <b>good</b>.\n'.repeat(20_000)}That is all.`);
  expect(errors).toEqual([]);
});

test("history's filters and paging live in the URL", async () => {
  for (const agent_b of ['random', 'greedy', 'minimax']) await arena.play({ agent_a: 'greedy', agent_b });
  const { page, errors } = await arena.open('/history?limit=2');
  const opponents = () => page.locator('tbody td:nth-child(2)').allTextContents();

  await page.getByLabel('Agent', { exact: true }).selectOption('greedy');
  await expect.poll(opponents).toEqual(['minimax', 'greedy']);
  await page.getByRole('link', { name: 'Older' }).click();
  await page.waitForURL(/cursor=/);
  await page.reload();
  await expect.poll(opponents).toEqual(['random']);
  expect(await page.getByRole('link', { name: 'Older' }).count()).toBe(0);

  await page.getByLabel('Status').selectOption('cancelled');
  await page.getByText('No such matches').waitFor();
  expect(page.url()).not.toContain('cursor');
  await page.goBack();
  await page.getByRole('link', { name: 'Newest' }).click();
  await expect.poll(opponents).toEqual(['minimax', 'greedy']);
  expect(errors).toEqual([]);
});

test('every page fits a phone', async () => {
  const { page, errors } = await arena.open('/', { viewport: { width: 375, height: 740 } });
  const landmarks = {
    '/': 'Sign in to start a match',
    [shortMatch]: 'Sign in to read them',
    '/history': 'markup wins',
    '/roster': 'gated',
    '/sign-in': 'Anyone can watch',
    '/nowhere': 'Page not found',
    '/matches/cut-short': 'Match not found',
  };
  for (const [path, text] of Object.entries(landmarks)) {
    await page.goto(path);
    await page.getByText(text).filter({ visible: true }).first().waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(375);
  }
  expect(errors).toEqual([]);
});
