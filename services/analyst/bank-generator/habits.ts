/** Ways to choose a column without looking for lines. The bank is balanced so that none of them beats a guess. */
import { range } from 'es-toolkit';
import { COLUMNS, heightOf, type Moves, openColumns, ROWS } from '#contracts';

/** How much a habit likes a column. It picks at random among the open columns that it likes most. */
export type Habit = (column: number, moves: Moves) => number | boolean;

const fromCentre = (column: number): number => Math.abs(column - 3);

/** Habits that follow the move made `pliesAgo`. */
function following(name: string, pliesAgo: number): Record<string, Habit> {
  const offset = (column: number, moves: Moves): number => column - (moves.at(-pliesAgo) ?? 0);
  return {
    [`on top of ${name}`]: (column, moves) => offset(column, moves) === 0,
    [`left of ${name}`]: (column, moves) => offset(column, moves) === -1,
    [`right of ${name}`]: (column, moves) => offset(column, moves) === 1,
    [`opposite ${name}`]: (column, moves) => COLUMNS - 1 - column === moves.at(-pliesAgo),
  };
}

/** Habits that look for the discs of the player who moves `pliesAhead`. */
function seeking(name: string, pliesAhead: number): Record<string, Habit> {
  const isTheirs = (ply: number, moves: Moves): boolean =>
    ply >= 0 && (moves.length + pliesAhead - ply) % 2 === 0;
  return {
    [`on ${name} disc`]: (column, moves) => isTheirs(moves.lastIndexOf(column), moves),
    [`most of ${name} discs`]: (column, moves) =>
      moves.filter((move, ply) => move === column && isTheirs(ply, moves)).length,
  };
}

export const HABITS: Record<string, Habit> = {
  'most central, left first': (column) => -fromCentre(column + 0.1),
  'most central, right first': (column) => -fromCentre(column - 0.1),
  leftmost: (column) => -column,
  rightmost: (column) => column,
  tallest: (column, moves) => heightOf(moves, column),
  'tallest, centre first': (column, moves) => COLUMNS * heightOf(moves, column) - fromCentre(column),
  lowest: (column, moves) => -heightOf(moves, column),
  'lowest, centre first': (column, moves) => -COLUMNS * heightOf(moves, column) - fromCentre(column),
  ...Object.fromEntries(
    range(ROWS - 1).map((row): [string, Habit] => [
      `row ${row}`,
      (column, moves) => heightOf(moves, column) === row,
    ]),
  ),
  ...following("the opponent's last move", 1),
  ...following('its own last move', 2),
  ...seeking('its own', 0),
  ...seeking("the opponent's", 1),
};

/** How much more often than a guess the habit finds the answer. */
export function advantageOf(habit: Habit, moves: Moves, answer: number): number {
  const open = openColumns(moves);
  const likings = open.map((column) => Number(habit(column, moves)));
  const most = Math.max(...likings);
  const favourites = open.filter((_, index) => likings[index] === most);
  return Number(favourites.includes(answer)) / favourites.length - 1 / open.length;
}
