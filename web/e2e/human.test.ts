import { expect, test } from 'vitest';
import { BLANK, discsOn, setUpLightArena } from '../testing/arena.ts';

const arena = setUpLightArena(undefined, ['mongodb']);

test('an empty page starts something free in one click', async () => {
  const { page, errors } = await arena.open('/history');
  await page.getByRole('button', { name: 'Watch two bots play' }).click();
  await page.getByRole('heading', { name: 'minimax vs greedy' }).waitFor();
  await page.getByRole('link', { name: 'Arena' }).click();
  await page.getByRole('region', { name: 'Top rated' }).getByText('greedy').waitFor();
  await page.getByRole('button', { name: 'Play minimax yourself' }).click();
  await page.getByText('Your move: pick a column').waitFor();
  expect(errors).toEqual([]);
});

test('a person plays a whole game by mouse, touch and keyboard, and keeps the seat', async () => {
  // The agent `markup` always plays column 0.
  const { page, errors } = await arena.open('/?b=markup', { hasTouch: true });
  const column = (number: number) => page.getByRole('button', { name: `Drop in column ${number}` });
  const myTurnAt = async (discs: number) => {
    await expect.poll(discsOn(page)).toBe(discs);
    await page.getByText('Your move: pick a column').waitFor();
  };
  await page.getByLabel('Moves first').selectOption('human');
  await page.getByRole('button', { name: 'Start match' }).click();
  await myTurnAt(0);
  await page
    .getByRole('timer')
    .getByText(/^1[45]:\d\d left$/)
    .waitFor();
  expect(new URL(page.url()).search).toBe('');

  await column(0).hover();
  await page.locator('[data-preview="0"]').waitFor();
  await column(0).click();
  await myTurnAt(2);
  await column(1).tap();
  await myTurnAt(4);

  const spectator = await arena.open(page.url());
  await expect.poll(discsOn(spectator.page)).toBe(4);
  await spectator.page.getByRole('switch', { name: 'Show analysis' }).waitFor();
  expect(await spectator.page.getByRole('button', { name: /^Drop in/ }).count()).toBe(0);

  await page.mouse.move(0, 0);
  await page.goto(`${page.url()}?analysis=on`);
  await page.getByText('Off while you play').waitFor();
  expect(
    await page
      .getByRole('switch')
      .or(page.getByLabel(/column's value/))
      .count(),
  ).toBe(0);
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowRight');
  await expect.poll(discsOn(page)).toBe(1);
  await page.keyboard.press('5');
  await page.keyboard.press('End');
  await myTurnAt(4);

  await page.keyboard.press('0');
  await myTurnAt(6);
  for (const key of ['ArrowLeft', 'ArrowLeft', 'Enter']) await page.keyboard.press(key);
  await myTurnAt(8);
  expect(await column(0).isDisabled()).toBe(true);
  await page.keyboard.press('0');
  await page.keyboard.press('3');
  await page.getByRole('heading', { name: 'human wins' }).waitFor();
  await page.getByText('Four in a row, after 9 moves.', { exact: true }).waitFor();
  expect(await page.getByRole('switch', { name: 'Show analysis' }).isChecked()).toBe(true);

  await page.getByRole('button', { name: 'Swap and rematch' }).click();
  await myTurnAt(1);
  expect(errors).toEqual([]);
}, 60_000);

test('with both seats, a double click is one move, and a refused move can be made again', async () => {
  const { page } = await arena.open(BLANK);
  const sent: number[] = [];
  // The second move is altered in transit, so that the gateway refuses it as stale.
  await page.route('**/move', (route) => {
    const move = route.request().postDataJSON();
    return route.continue({ postData: sent.push(move.column) === 2 ? { ...move, ply: 0 } : move });
  });
  await page.goto('/?a=human&b=human');
  await page.getByRole('button', { name: 'Start match' }).click();
  await page.getByRole('heading', { name: 'Your move, as X' }).waitFor();
  // The page's clock is set back, so a move that waited for the replay's pause would never be shown.
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() - 3_600_000;
  });
  await page.getByRole('button', { name: 'Drop in column 3' }).dblclick();
  await page.getByRole('heading', { name: 'Your move, as O' }).waitFor();

  await page.keyboard.press('4');
  await page.getByRole('alert').getByText('Your move was not played. That move is for ply 0').waitFor();
  await page.keyboard.press('4');
  await page.getByRole('heading', { name: 'Your move, as X' }).waitFor();
  expect(await discsOn(page)()).toBe(2);
  expect(sent).toEqual([3, 4, 4]);
  expect(await page.getByRole('alert').count()).toBe(0);
}, 60_000);
