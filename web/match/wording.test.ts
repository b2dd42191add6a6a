import { expect, test } from 'vitest';
import { summaryOf } from '#contracts';
import { logOf } from '../testing/matches.ts';
import { announcementOf } from './wording.ts';

test.each<[Parameters<typeof logOf>[0], number, string]>([
  [[3], 0, 'Empty board.'],
  [[0, 1, 0, 1, 0, 1, 0], 2, 'Move 2: bob drops O in column 1.'],
  [[0, 1, 0, 1, 0, 1, 0], 7, 'Move 7: ada drops X in column 0. ada wins. Four in a row, after 7 moves.'],
  [['garble', 'garble'], 0, 'Empty board. bob wins. ada forfeits. The reply named no column.'],
  [['cancel'], 0, 'Empty board. Cancelled. The operator cancelled it.'],
])('%j at ply %i is announced as "%s"', (steps, ply, words) => {
  expect(announcementOf(summaryOf(logOf(steps).at(-1)!), ply)).toBe(words);
});
