import { range } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_LEVEL, openColumns } from '#contracts';
import { Book } from '../book/book.ts';
import { Solver } from '../solver/solver.ts';
import { latePositions, naiveSolve } from '../testing/naive.ts';
import { plainChoices } from '../testing/plain-search.ts';
import { levelOf } from './level.ts';
import { Oracle } from './oracle.ts';

const oracle = new Oracle(new Solver(20), Book.read());

test.each([
  { name: 'a win in one', moves: [0, 6, 0, 6, 0, 6], level: 1 },
  { name: 'a block', moves: [0, 3, 0, 3, 0], level: 2 },
  { name: 'an open three to make', moves: [2, 2, 3, 3], level: 3 },
  { name: 'the empty board, whose answer is too deep', moves: [], level: null },
  { name: 'a lost position', moves: [2, 2, 3, 3, 4], level: null },
])('$name has level $level', ({ moves, level }) => {
  expect(levelOf(oracle, moves)).toBe(level);
});

test('a level is the least depth at which a plain search leaves only columns that keep the value', () => {
  const seen = new Set<number | null>();
  fc.assert(
    fc.property(fc.oneof(latePositions(29), latePositions(32), latePositions(37)), (moves) => {
      const { sign } = naiveSolve(moves);
      const keeps = (column: number) => 0 - naiveSolve([...moves, column]).sign === sign;
      const level = openColumns(moves).every(keeps)
        ? null
        : (range(1, MAX_LEVEL + 1).find((depth) => plainChoices(moves, depth).every(keeps)) ?? null);
      seen.add(level);
      expect(levelOf(oracle, moves)).toBe(level);
    }),
    { seed: 7, numRuns: 120 },
  );
  expect(seen.size).toBeGreaterThan(7);
});
