import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DRAWN_GAME, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { latePositions, naiveSolve } from '../testing/naive.ts';
import { distanceOf, SearchStopped, Solver } from './solver.ts';

test.each([29, 30, 33, 38, 41])(
  'agrees with a naive search on the result and the distance at ply %i',
  (ply) => {
    // A tiny table, so that entries are replaced all the time.
    const solver = new Solver(13);
    fc.assert(
      fc.property(latePositions(ply), (moves) => {
        const { sign, plies } = naiveSolve(moves);
        expect(solver.sign(moves)).toBe(sign);
        const score = solver.score(moves);
        expect([Math.sign(score), distanceOf(score, ply)]).toEqual([sign, plies]);
      }),
      { seed: ply, numRuns: 60 },
    );
  },
);

test("a position's score is the best of its children's, and its mirror image's", () => {
  const solver = new Solver(20);
  fc.assert(
    fc.property(latePositions(18), (moves) => {
      const open = [0, 1, 2, 3, 4, 5, 6].filter(
        (column) => moves.filter((move) => move === column).length < 6,
      );
      expect(solver.score(moves)).toBe(
        Math.max(...open.map((column) => 0 - solver.score([...moves, column]))),
      );
      expect(solver.score(moves.map((column) => 6 - column))).toBe(solver.score(moves));
    }),
    { seed: 18, numRuns: 40 },
  );
});

test('knows finished games and wins in one', () => {
  const solver = new Solver(13);
  expect([X_WINS, DRAWN_GAME, X_WINS.slice(0, -1)].map((moves) => solver.score(moves))).toEqual([-18, 0, 18]);
});

test('a search stops when told to or when its nodes run out, and leaves the table sound', () => {
  let isStopped = true;
  const solver = new Solver(20, () => isStopped);
  const [hard] = fc.sample(latePositions(11), { seed: 3, numRuns: 1 });
  expect(() => solver.score(hard!)).toThrow(SearchStopped);
  isStopped = false;
  expect(solver.within(10_000, () => solver.score(hard!))).toBeNull();
  expect(solver.score(hard!)).toBe(new Solver(20).score(hard!));
});
