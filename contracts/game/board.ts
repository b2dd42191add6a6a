/** The rules of Connect Four. A position is its list of moves; everything else is derived from that. */
import { z } from 'zod';

export const COLUMNS = 7;
export const ROWS = 6;
export const CELLS = COLUMNS * ROWS;
export const ALL_COLUMNS: readonly number[] = [0, 1, 2, 3, 4, 5, 6];

export const playerSchema = z.enum(['X', 'O']);
export type Player = z.infer<typeof playerSchema>;

const COLUMN_RULE = 'a column is a whole number from 0 to 6';
export const columnSchema = z
  .int(COLUMN_RULE)
  .min(0, COLUMN_RULE)
  .max(COLUMNS - 1, COLUMN_RULE);
export const movesSchema = z.array(columnSchema).max(CELLS, `a game has at most ${CELLS} moves`);
export type Moves = readonly number[];

export const cellSchema = z.tuple([z.int(), z.int()]).describe('[row, column]; row 0 is the bottom');
export type Cell = z.infer<typeof cellSchema>;

export const boardSchema = z
  .array(z.array(z.enum(['.', 'X', 'O'])))
  .describe('board[row][column]; row 0 is the bottom');
export type Board = z.infer<typeof boardSchema>;

export function playerAt(ply: number): Player {
  return ply % 2 === 0 ? 'X' : 'O';
}

export function opponentOf(player: Player): Player {
  return player === 'X' ? 'O' : 'X';
}

/** The number of discs in a column, which is also the row where the next one lands. */
export function heightOf(moves: Moves, column: number): number {
  return moves.reduce((height, move) => height + Number(move === column), 0);
}

export function openColumns(moves: Moves): number[] {
  return ALL_COLUMNS.filter((column) => heightOf(moves, column) < ROWS);
}

export function lastCell(moves: Moves): Cell | null {
  const column = moves.at(-1);
  return column === undefined ? null : [heightOf(moves, column) - 1, column];
}

const EMPTY_BOARD: Board = Array.from({ length: ROWS }, () => ALL_COLUMNS.map(() => '.'));

export function boardOf(moves: Moves): Board {
  const board: Board = EMPTY_BOARD.map((row) => row.slice());
  const heights = ALL_COLUMNS.map(() => 0);
  moves.forEach((column, ply) => {
    const height = heights[column] ?? ROWS;
    const row = board[height];
    if (!row) throw new RangeError(`Column ${column} has no room at ply ${ply}`);
    row[column] = playerAt(ply);
    heights[column] = height + 1;
  });
  return board;
}

/** The board as agents see it: the top row first, with a space between cells. */
export function boardText(moves: Moves): string {
  return boardOf(moves)
    .toReversed()
    .map((row) => row.join(' '))
    .join('\n');
}

export const DIRECTIONS: readonly Cell[] = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

/** Every disc in a line of four or more through the last move, or null when that move did not win. */
export function winningCells(moves: Moves): Cell[] | null {
  const last = lastCell(moves);
  if (!last) return null;
  const board = boardOf(moves);
  const player = playerAt(moves.length - 1);
  const runBeside = (up: number, right: number): Cell[] => {
    const run: Cell[] = [];
    let [row, column] = [last[0] + up, last[1] + right];
    for (; row >= 0 && column >= 0 && board[row]?.[column] === player; row += up, column += right)
      run.push([row, column]);
    return run;
  };
  const others: Cell[] = [];
  for (const [up, right] of DIRECTIONS) {
    const [ahead, behind] = [runBeside(up, right), runBeside(-up, -right)];
    if (ahead.length + behind.length >= 3) others.push(...ahead, ...behind);
  }
  return others.length === 0 ? null : [last, ...others].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

/** The columns in which the player to move wins at once. */
export function winningColumns(moves: Moves): number[] {
  return openColumns(moves).filter((column) => winningCells([...moves, column]) !== null);
}

/** The columns in which the opponent would win at once, were it their turn. */
export function threatenedColumns(moves: Moves): number[] {
  const open = openColumns(moves);
  // Simulate a pass by playing in another column, which cannot add to the opponent's line.
  const afterPassing = (column: number): Moves | null => {
    const elsewhere = open.find((other) => other !== column);
    return elsewhere === undefined ? null : [...moves, elsewhere, column];
  };
  return open.filter((column) => winningCells(afterPassing(column) ?? []) !== null);
}

/** Why these moves are not a legal, unfinished game, naming the first bad move. Null if they are. */
export function whyUnplayable(moves: Moves): string | null {
  for (const [ply, column] of moves.entries()) {
    const before = moves.slice(0, ply);
    const move = `the move at ply ${ply} (column ${column})`;
    if (!ALL_COLUMNS.includes(column)) return `${move} is off the board; ${COLUMN_RULE}`;
    if (heightOf(before, column) === ROWS) {
      return `${move} is into a full column; the open columns are ${openColumns(before).join(', ')}`;
    }
    if (winningCells([...before, column])) return `${move} ends the game: ${playerAt(ply)} connects four`;
    if (ply === CELLS - 1) return `${move} ends the game: the board is full`;
  }
  return null;
}
