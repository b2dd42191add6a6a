import { boardOf, type Cell, DIRECTIONS, heightOf, type Moves, type Player, type Theme } from '#contracts';

const STEPS = [0, 1, 2, 3];

/** A line of four cells through a column's lowest empty cell, with the discs and empty cells among the other three. */
export interface Line {
  direction: Theme;
  discs: number;
  empty: Cell[];
}

/** The lines through the column's lowest empty cell that this player can still complete. */
export function linesOf(player: Player, moves: Moves, column: number): Line[] {
  const board = boardOf(moves);
  const row = heightOf(moves, column);
  const markAt = (cell: Cell): string | undefined => board[cell[0]]?.[cell[1]];
  return DIRECTIONS.flatMap(([up, right]) =>
    STEPS.map((place) =>
      STEPS.filter((step) => step !== place).map(
        (step): Cell => [row + (step - place) * up, column + (step - place) * right],
      ),
    )
      .filter((cells) => cells.every((cell) => markAt(cell) === player || markAt(cell) === '.'))
      .map((cells): Line => {
        const empty = cells.filter((cell) => markAt(cell) === '.');
        const direction = up === 0 ? 'horizontal' : right === 0 ? 'vertical' : 'diagonal';
        return { direction, discs: cells.length - empty.length, empty };
      }),
  );
}
