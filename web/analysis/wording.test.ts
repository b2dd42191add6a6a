import { expect, test } from 'vitest';
import type { Turn, Value } from '#contracts';
import { adviceOf, tallyText, verdictOf } from './wording.ts';

const best: Turn = {
  ply: 4,
  player: 'X',
  agent: 'ada',
  column: 3,
  grade: 'best',
  mattered: true,
  missed_win: false,
  missed_block: false,
  attempts: [],
};

test.each<[Partial<Turn>, Value, string]>([
  [{}, 'win', 'Best move: Keeps the win.'],
  [{}, 'draw', 'Best move: Holds the draw.'],
  [{ missed_win: true }, 'win', 'Best move: Keeps the win. Missed a win in one.'],
  [{ mattered: false }, 'loss', 'Nothing at stake: The game was already lost.'],
  [{ grade: 'mistake' }, 'win', 'Mistake: Turns a win into a draw.'],
  [{ grade: 'blunder', missed_block: true }, 'draw', 'Blunder: Turns a draw into a loss. Missed a block.'],
  [
    { grade: 'blunder', missed_win: true, missed_block: true },
    'win',
    'Blunder: Turns a win into a loss. Missed a win in one and a block.',
  ],
])('%j from a %s reads "%s"', (turn, before, words) => {
  const { title, note } = verdictOf({ ...best, ...turn }, before, false);
  expect(`${title}: ${note}`).toBe(words);
});

test("advice names every column that keeps the position's value", () => {
  const columns: (Value | null)[] = ['draw', 'loss', null, 'draw', 'loss', 'loss', 'draw'];
  expect(adviceOf({ value: 'draw', columns })).toBe('Best was column 0, 3 or 6.');
});

test.each([
  [0, 0, 0, 'No choice mattered'],
  [3, 0, 0, '3 best moves'],
  [3, 1, 2, '1 mistake, 2 blunders'],
])('%i best, %i mistakes and %i blunders read "%s"', (best, mistake, blunder, words) => {
  expect(tallyText({ best, mistake, blunder })).toBe(words);
});
