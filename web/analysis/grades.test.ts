import { expect, test } from 'vitest';
import { detailOf, type Grade, type Value } from '#contracts';
import { logOf } from '../testing/matches.ts';
import { moveErrorAt, tallyOf, valueForMover } from './grades.ts';

const values: Value[] = ['win', 'draw', 'win', 'win', 'win'];
const grades = (['mistake', 'blunder', 'best', 'best'] satisfies Grade[]).map((grade, ply) => ({
  ply,
  grade,
  mattered: ply < 3,
  missed_win: false,
  missed_block: false,
}));
const grading = { grades, values, losing_ply: null, accuracy_a: 0.5, accuracy_b: 0 };
const graded = { ...detailOf(logOf([2, 0, 3, 3, 'cancel']), [], grading), values };

test("a value for X is turned round on O's move", () => {
  expect([0, 1, 2, 3].map((ply) => valueForMover(graded, ply))).toEqual(['win', 'draw', 'win', 'loss']);
});

test('only mistakes and blunders are slips', () => {
  expect([-1, 0, 1, 2].map((ply) => moveErrorAt(graded, ply))).toEqual([null, 'mistake', 'blunder', null]);
});

test('a tally leaves out the moves that did not matter', () => {
  expect(tallyOf(graded, 'X')).toEqual({ best: 1, mistake: 1, blunder: 0 });
  expect(tallyOf(graded, 'O')).toEqual({ best: 0, mistake: 0, blunder: 1 });
});
