import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DRAWN_GAME, positions, SEEDED, wholeGames, X_WINS } from '../testing/fixtures.ts';
import {
  type Board,
  boardOf,
  boardText,
  heightOf,
  openColumns,
  opponentOf,
  playerAt,
  threatenedColumns,
  whyUnplayable,
  winningCells,
  winningColumns,
} from './board.ts';

/** Looks at every line on the board, unlike the code under test. */
function hasFour(board: Board, player: string) {
  const steps = [
    [0, 1],
    [1, 0],
    [1, 1],
    [1, -1],
  ] as const;
  return board.some((cells, row) =>
    cells.some((_, column) =>
      steps.some(([up, right]) =>
        [0, 1, 2, 3].every((n) => board[row + n * up]?.[column + n * right] === player),
      ),
    ),
  );
}

test('row 0 is the bottom, and the text shows the top first', () => {
  expect(boardOf([3, 3, 4])[0]).toEqual(['.', '.', '.', 'X', 'X', '.', '.']);
  expect(boardText([3, 3, 4]).split('\n').slice(3)).toEqual([
    '. . . . . . .',
    '. . . O . . .',
    '. . . X X . .',
  ]);
});

describe('winningCells', () => {
  test.each([
    ['a column', X_WINS, '0,0 1,0 2,0 3,0'],
    ['a row', [0, 0, 1, 1, 2, 2, 3], '0,0 0,1 0,2 0,3'],
    ['a rising diagonal', [0, 1, 1, 2, 2, 3, 2, 3, 3, 6, 3], '0,0 1,1 2,2 3,3'],
    ['a falling diagonal', [6, 5, 5, 4, 4, 3, 4, 3, 3, 0, 3], '0,6 1,5 2,4 3,3'],
    ['five in a row', [0, 0, 1, 1, 3, 3, 4, 4, 2], '0,0 0,1 0,2 0,3 0,4'],
    ['no line around the edge', [5, 5, 6, 6, 0, 0, 1], undefined],
    ['a full board', DRAWN_GAME, undefined],
  ])('%s', (_name, moves, cells) => {
    expect(winningCells(moves)?.join(' ')).toBe(cells);
  });

  test('agrees with a scan of the whole board at every ply', () => {
    fc.assert(
      fc.property(wholeGames, (game) => {
        for (let ply = 1; ply <= game.length; ply++) {
          const moves = game.slice(0, ply);
          expect(winningCells(moves) !== null).toBe(hasFour(boardOf(moves), playerAt(ply - 1)));
        }
      }),
      SEEDED,
    );
  });
});

test('wins and threats in one are the cells that would complete a line', () => {
  const completing = (moves: readonly number[], player: 'X' | 'O') =>
    openColumns(moves).filter((column) => {
      const board = boardOf(moves);
      board[heightOf(moves, column)]![column] = player;
      return hasFour(board, player);
    });
  fc.assert(
    fc.property(positions, (moves) => {
      fc.pre(openColumns(moves).length > 1);
      expect(winningColumns(moves)).toEqual(completing(moves, playerAt(moves.length)));
      expect(threatenedColumns(moves)).toEqual(completing(moves, opponentOf(playerAt(moves.length))));
    }),
    SEEDED,
  );
});

test.each([
  [[], null],
  [DRAWN_GAME.slice(0, -1), null],
  [[3, 7], expect.stringContaining('ply 1 (column 7) is off the board')],
  [[2, 2, 2, 2, 2, 2, 2], expect.stringContaining('ply 6 (column 2) is into a full column')],
  [[...X_WINS, 5], expect.stringContaining('ply 6 (column 0) ends the game: X connects four')],
  [DRAWN_GAME, expect.stringContaining('the board is full')],
])('whyUnplayable(%j)', (moves, why) => {
  expect(whyUnplayable(moves)).toEqual(why);
});
