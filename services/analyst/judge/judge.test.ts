import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ALL_COLUMNS, CELLS, type Moves, openColumns, playerAt, winningCells } from '#contracts';
import { X_WINS } from '../../../contracts/testing/fixtures.ts';
import { Book } from '../book/book.ts';
import { Solver } from '../solver/solver.ts';
import { latePositions, naiveSolve } from '../testing/naive.ts';
import { bestColumns } from './best-columns.ts';
import { gradeGame, levelsOf } from './grade.ts';
import { Oracle, valueOfSign } from './oracle.ts';

const RUNS = { seed: 7, numRuns: 50 };
const oracle = new Oracle(new Solver(22), Book.read());
const after = (moves: Moves, column: number) => {
  const { sign, plies } = naiveSolve([...moves, column]);
  return { sign: 0 - sign, plies: plies + 1 };
};

test("an analysis gives each column's value and distance, as a naive search does", () => {
  fc.assert(
    fc.property(latePositions(31), (moves) => {
      const each = ALL_COLUMNS.map((column) =>
        openColumns(moves).includes(column) ? after(moves, column) : null,
      );
      const values = {
        value: valueOfSign(naiveSolve(moves).sign),
        columns: each.map((child) => child && valueOfSign(child.sign)),
      };
      expect(oracle.analyse(moves, false)).toEqual(values);
      expect(oracle.analyse(moves, true)).toEqual({
        ...values,
        distance: naiveSolve(moves).plies,
        distances: each.map((child) => child?.plies ?? null),
      });
    }),
    RUNS,
  );
});

describe('the best columns', () => {
  test('are all that draw, or the quickest wins, or the slowest losses', () => {
    fc.assert(
      fc.property(latePositions(31), (moves) => {
        const { sign, plies } = naiveSolve(moves);
        const ideal = openColumns(moves).filter(
          (column) => after(moves, column).sign === sign && after(moves, column).plies === plies,
        );
        expect(bestColumns(oracle, moves)).toEqual(ideal);
      }),
      RUNS,
    );
  });

  test.each([
    ['the only winning start', [], [3]],
    ['a win in one', X_WINS.slice(0, -1), [0]],
    ['either win in three', [3, 3, 4, 4], [2, 5]],
    ['the block that holds out', [3, 0, 3, 0, 3], [3]],
  ])('in the opening take %s', (_name, moves, columns) => {
    expect(bestColumns(oracle, moves)).toEqual(columns);
  });

  test.each(['04453', '6223120611'])('after %s do not depend on what was searched before', (line) => {
    const moves = [...line].map(Number);
    const first = bestColumns(oracle, moves);
    for (let times = 0; times < 3; times++) expect(bestColumns(oracle, moves)).toEqual(first);
  });
});

describe('grading', () => {
  test('agrees with a naive search, move by move', () => {
    fc.assert(
      fc.property(
        latePositions(31),
        fc.array(fc.nat(), { minLength: 11, maxLength: 11 }),
        (opening, choices) => {
          const moves = [...opening];
          while (!winningCells(moves) && moves.length < CELLS)
            moves.push(openColumns(moves)[choices[moves.length - 31]! % openColumns(moves).length]!);
          const winner_player = winningCells(moves) && playerAt(moves.length - 1);
          const expected = moves.slice(31).map((column, place) => {
            const position = moves.slice(0, 31 + place);
            const [before, kept] = [naiveSolve(position).sign, after(position, column).sign];
            const mattered = openColumns(position).some((other) => after(position, other).sign < before);
            return {
              ply: position.length,
              grade: kept === before ? 'best' : kept === 0 ? 'mistake' : 'blunder',
              mattered,
            };
          });
          const notYetLost = expected.filter(
            ({ ply }) =>
              winner_player && playerAt(ply) !== winner_player && naiveSolve(moves.slice(0, ply)).sign >= 0,
          );
          expect(gradeGame(oracle, { moves, opening: [...opening], winner_player })).toMatchObject({
            grades: expected,
            losing_ply: notYetLost.at(-1)?.ply ?? null,
          });
        },
      ),
      { ...RUNS, numRuns: 15 },
    );
  });

  test('sees a missed block, a missed win, and the move that lost', () => {
    // O leaves X's three in column 3 open, X ignores them, and O does it again.
    const { grades, values, losing_ply } = gradeGame(oracle, {
      moves: [3, 0, 3, 0, 3, 0, 6, 6, 3],
      opening: [],
      winner_player: 'X',
    });
    expect(grades.slice(5)).toMatchObject([
      { ply: 5, grade: 'best', mattered: false, missed_block: true, missed_win: false },
      { ply: 6, grade: 'blunder', missed_win: true, missed_block: true },
      { ply: 7, grade: 'blunder', missed_win: true, missed_block: true },
      { ply: 8, grade: 'best', mattered: true, missed_win: false, missed_block: false },
    ]);
    expect(values.slice(6)).toEqual(['win', 'loss', 'win', 'win']);
    expect(losing_ply).toBe(7);
  });

  test('gives each move that mattered the level of its position, as an older grading gets it later', () => {
    // O lets X open a three on the bottom row, which X then takes.
    const moves = [3, 3, 4, 4, 2, 1, 5];
    const { grades } = gradeGame(oracle, { moves, opening: [], winner_player: 'X' });
    expect(grades[0]).toMatchObject({ mattered: true, level: null });
    expect(grades.slice(4)).toMatchObject([{ level: 3 }, { mattered: false, level: null }, { level: 1 }]);
    expect(levelsOf(oracle, { moves, plies: [0, 4, 6] })).toEqual([null, 3, 1]);
  });

  test('a side that was lost all along has no accuracy and no losing move', () => {
    const moves: number[] = [];
    while (!winningCells(moves))
      moves.push(moves.length % 2 ? openColumns(moves)[0]! : bestColumns(oracle, moves)[0]!);
    expect(gradeGame(oracle, { moves, opening: [], winner_player: 'X' })).toMatchObject({
      accuracy_a: 1,
      accuracy_b: null,
      losing_ply: null,
    });
  });

  test('a forfeit has a losing move only if the position was lost too', () => {
    expect(gradeGame(oracle, { moves: [2], opening: [], winner_player: 'O' })).toMatchObject({
      grades: [{ grade: 'mistake' }],
      losing_ply: null,
      accuracy_a: 0,
    });
    expect(gradeGame(oracle, { moves: [0], opening: [], winner_player: 'O' }).losing_ply).toBe(0);
    expect(gradeGame(oracle, { moves: [0], opening: [0], winner_player: 'O' })).toMatchObject({
      grades: [],
      losing_ply: null,
    });
  });
});
