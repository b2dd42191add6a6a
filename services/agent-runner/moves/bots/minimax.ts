/** Fixed-depth alpha-beta search. A position's score sums the lines of four that hold only one side's discs. */
import { CELLS, COLUMNS, type Moves, openColumns, ROWS } from '#contracts';
import { pickFrom } from '#kit';
import type { Bot } from './simple.ts';

export const MINIMAX_DEPTH = 6;
const WIN = 1_000_000;
/** The score of a line of four cells that holds only one side's discs, indexed by the number of those discs. */
const LINE_WORTH = [0, 1, 6, 30, 0];
const CENTRE_FIRST = [3, 2, 4, 1, 5, 0, 6];

const LINES = Array.from(
  { length: CELLS },
  (_, cell) => [Math.floor(cell / COLUMNS), cell % COLUMNS] as const,
).flatMap(([row, column]) =>
  (
    [
      [0, 1],
      [1, 0],
      [1, 1],
      [1, -1],
    ] as const
  )
    .filter(([up, right]) => row + 3 * up < ROWS && column + 3 * right >= 0 && column + 3 * right < COLUMNS)
    .map(([up, right]) => [0, 1, 2, 3].map((step) => (row + step * up) * COLUMNS + column + step * right)),
);

const LINES_THROUGH = Array.from({ length: CELLS }, (_, cell) =>
  LINES.flatMap((line, index) => (line.includes(cell) ? index : [])),
);

/** A mutable position. `play` and `undo` update its score incrementally. */
class Position {
  readonly #heights = new Int8Array(COLUMNS);
  /** How many discs each line holds, for the player to move (`#own`) and for the opponent (`#other`). */
  #own = new Int8Array(LINES.length);
  #other = new Int8Array(LINES.length);
  discs = 0;
  /** The position's score, from the view of the player to move. */
  value = 0;

  constructor(moves: Moves) {
    for (const column of moves) this.play(column);
  }

  isOpen(column: number): boolean {
    return this.#heights[column] !== ROWS;
  }

  wins(column: number): boolean {
    return this.#linesAt(column).some((line) => this.#own[line] === 3);
  }

  play(column: number): void {
    this.#count(column, 1);
    this.#heights[column] = this.#heightOf(column) + 1;
    this.discs++;
    this.#changeSides();
  }

  undo(column: number): void {
    this.#changeSides();
    this.discs--;
    this.#heights[column] = this.#heightOf(column) - 1;
    this.#count(column, -1);
  }

  #count(column: number, change: 1 | -1): void {
    for (const line of this.#linesAt(column)) {
      const own = this.#own[line] ?? 0;
      const other = this.#other[line] ?? 0;
      this.value += worth(own + change, other) - worth(own, other);
      this.#own[line] = own + change;
    }
  }

  #changeSides(): void {
    const own = this.#own;
    this.#own = this.#other;
    this.#other = own;
    this.value = -this.value;
  }

  #heightOf(column: number): number {
    return this.#heights[column] ?? 0;
  }

  #linesAt(column: number): readonly number[] {
    return LINES_THROUGH[this.#heightOf(column) * COLUMNS + column] ?? [];
  }
}

function worth(own: number, other: number): number {
  if (own > 0 && other > 0) return 0;
  return (LINE_WORTH[own] ?? 0) - (LINE_WORTH[other] ?? 0);
}

/** The score of a move for the player who makes it. Outside `alpha` to `beta`, the result is only a bound. */
function valueOfMove(position: Position, column: number, depth: number, alpha: number, beta: number): number {
  if (position.wins(column)) return WIN - position.discs;
  if (position.discs === CELLS - 1) return 0;
  position.play(column);
  let bestReply = depth === 1 ? position.value : -beta;
  for (const reply of depth === 1 ? [] : CENTRE_FIRST) {
    if (bestReply >= -alpha) break;
    if (position.isOpen(reply))
      bestReply = Math.max(bestReply, valueOfMove(position, reply, depth - 1, bestReply, -alpha));
  }
  position.undo(column);
  return -bestReply;
}

export const minimaxBot: Bot = (moves, random) => {
  const position = new Position(moves);
  const open = openColumns(moves);
  let best = { value: -WIN, columns: [] as number[] };
  for (const column of CENTRE_FIRST.filter((candidate) => open.includes(candidate))) {
    // Alpha is one below the best score so far, so that an equally good move gets its exact score and counts as a tie.
    const value = valueOfMove(position, column, MINIMAX_DEPTH, best.value - 1, WIN);
    if (value > best.value) best = { value, columns: [column] };
    else if (value === best.value) best.columns.push(column);
  }
  return pickFrom(best.columns, random);
};
