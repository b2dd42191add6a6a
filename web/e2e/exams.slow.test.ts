import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import type { ExamAnswer, ExamView } from '#contracts';
import { Arena } from '#harness/arena';
import { HTML_REPLY, setUpLightArena } from '../testing/arena.ts';

const arena = setUpLightArena();

const idOf = (page: Page) => new URL(page.url()).pathname.split('/').at(-1);
const read = <Body>(path: string) => new Arena(arena.stack().url).json<Body>(path);
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const finished = (page: Page) => page.getByRole('status').getByText('Finished').waitFor();

test('an exam is started, read down to its replies, and joined by another agent', async () => {
  const { page, errors } = await arena.open('/');
  await page.getByRole('link', { name: 'Exams' }).click();
  for (const name of [/^markup/, /^minimax/]) await page.getByRole('checkbox', { name }).check();
  await page.getByLabel('Positions', { exact: true }).fill('12');
  await page.getByLabel('Seed').fill('1');
  await expect.poll(() => page.getByRole('region', { name: 'Estimate' }).innerText()).toMatch(/Calls\s+12\b/);
  await press(page, 'Start exam');
  await finished(page);
  expect(await page.getByText('Provisional').count()).toBe(0);
  const exam = await read<ExamView>(`/api/exams/${idOf(page)}`);
  const scores = page.getByRole('table', { name: 'Scores' });
  expect(await scores.getByRole('rowheader').allInnerTexts()).toEqual(['minimax', 'markup']);
  await scores.getByText(`${exam.results[0]!.right} / 12`).waitFor();

  const { answers, wrong } = await answersOf(exam.id, 'markup');
  const positions = page.getByRole('region', { name: 'Positions' }).getByRole('listitem');
  const numbers = async () =>
    (await positions.getByRole('heading').allInnerTexts()).map((text) => Number(text.split(' ')[1]) - 1);
  await expect.poll(numbers).toEqual(wrong.slice(0, 10).map(({ number }) => number));
  const marks = (mark: string) =>
    positions
      .first()
      .locator(`[data-mark=${mark}]`)
      .evaluateAll((all) => all.map(({ dataset }) => Number(dataset.column)));
  expect([await marks('chosen'), await marks('right')]).toEqual([[0], wrong[0]!.position.best_columns]);
  expect(await positions.first().locator('pre').first().innerText()).toContain(HTML_REPLY);

  const { level, theme } = answers[0]!.position;
  const inCell = answers.filter(({ position }) => position.level === level && position.theme === theme);
  await page
    .getByRole('table', { name: 'markup by level and theme' })
    .locator(`a[href*="level=${level}&theme=${theme}"]`)
    .click();
  await expect.poll(numbers).toEqual(inCell.map(({ number }) => number));
  await page.goBack();

  await page.getByLabel('Show').selectOption('Where it differs from minimax');
  await page.waitForURL(/versus=minimax/);
  await page.reload();
  const others = (await answersOf(exam.id, 'minimax')).wrong.map(({ number }) => number);
  const differing = answers.filter(
    ({ number, outcome }) => (outcome === 'right') === others.includes(number),
  );
  await expect.poll(numbers).toEqual(differing.slice(0, 5).map(({ number }) => number));
  expect(await positions.first().innerText()).toMatch(/markup chose column 0.*minimax chose column/s);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Manifest' }).click();
  expect(await readFile(await (await download).path(), 'utf8')).toMatch(/"seed": ?1\b/);

  await page.getByRole('link', { name: 'Add an agent' }).click();
  await page.getByRole('checkbox', { name: /^greedy/ }).check();
  await page.waitForURL(/greedy/);
  await press(page, 'Start exam');
  await finished(page);
  await scores
    .getByRole('row', { name: /^markup/ })
    .getByText('12 reused')
    .waitFor();
  expect(await read(`/api/exams/${idOf(page)}`)).toMatchObject({
    seed: 1,
    answered: 36,
    spend: { calls: 0 },
  });
  expect(errors).toEqual([]);
}, 90_000);

async function answersOf(id: string, agent: string) {
  const answers = await read<ExamAnswer[]>(`/api/exams/${id}/answers?agent=${agent}&limit=50`);
  return { answers, wrong: answers.filter(({ outcome }) => outcome !== 'right') };
}

test('an exam stops at its cap, shows whole reasoning, resumes with a higher cap, and is cancelled and voided', async () => {
  const { page, errors } = await arena.open('/exams?agents=thinker&positions=50&calls=1&concurrency=1');
  await press(page, 'Start exam');
  await page.getByText(/reached its max_calls/).waitFor();
  await page.getByText('Provisional', { exact: true }).waitFor();
  await page.getByLabel('Show').selectOption('All its answers');
  await page.waitForURL(/show=all/);
  expect(await page.getByText('That is all.').count()).toBe(0);
  await page.getByText('Reasoning', { exact: true }).click();
  await page.getByText('That is all.').waitFor();

  await press(page, 'Resume');
  await page.getByLabel('Call cap').fill('2');
  const sent = page.waitForRequest(/\/resume$/);
  await press(page, 'Resume with these limits');
  expect((await sent).postDataJSON()).toEqual({ max_calls: 2 });
  await page.getByRole('heading', { name: /^Position 2/ }).waitFor();
  await press(page, 'Cancel');
  await press(page, 'End the exam');
  await page.getByText('Cancelled on request.').waitFor();
  await press(page, 'Void');
  await page.getByText('This exam is void.').waitFor();
  expect(errors).toEqual([]);
}, 60_000);

test('a comparison gives its verdict in words, by exam and by games', async () => {
  const { page, errors } = await arena.open('/comparisons?a=random&b=random&seed=1');
  await page.getByText('An agent cannot be compared with itself.').waitFor();
  await page.getByLabel('Agent B').selectOption('minimax');
  await press(page, 'Start comparison');
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await verdict.getByText('random is worse than minimax').waitFor();
  await verdict.getByRole('link').click();
  await page.getByRole('region', { name: 'Positions' }).getByText('minimax chose column').first().waitFor();

  await page.goto('/comparisons?a=minimax&b=random&seed=1');
  await page.getByRole('link', { name: /random is worse than minimax/ }).waitFor();
  await page.getByRole('checkbox', { name: /^Play games/ }).check();
  await page.waitForURL(/games=on/);
  await press(page, 'Start comparison');
  await verdict.getByRole('link').click();
  await page.getByRole('region', { name: 'Standings' }).waitFor();
  await verdict.getByText('minimax is better than random').waitFor();
  expect(errors).toEqual([]);
}, 90_000);
