import { ALL_COLUMNS, CELLS, COLUMNS, type Moves, ROWS } from '#contracts';

/** Each column has a spare cell on top, and each side a spare column, so that a scan stops at an empty cell. */
const HEIGHT = ROWS + 1;
const MARGIN = HEIGHT + 1;
const STEPS = [1, HEIGHT, HEIGHT + 1, HEIGHT - 1];

/** A board that is changed in place, because simulated players try millions of moves. The sides are 1 and -1. */
export class Grid {
  readonly #cells = new Int8Array(COLUMNS * HEIGHT + 2 * MARGIN);
  readonly #heights = new Int8Array(COLUMNS);
  readonly moves: number[] = [];
  mover = 1;

  constructor(moves: Moves) {
    for (const column of moves) this.play(column);
  }

  get isFull(): boolean {
    return this.moves.length === CELLS;
  }

  heightOf(column: number): number {
    return this.#heights[column] ?? ROWS;
  }

  open(): number[] {
    return ALL_COLUMNS.filter((column) => this.heightOf(column) < ROWS);
  }

  /** Plays a column. With `disc` 0 the cell is filled, but counts for neither side. */
  play(column: number, disc: number = this.mover): void {
    this.#cells[MARGIN + column * HEIGHT + this.heightOf(column)] = disc;
    this.#heights[column] = this.heightOf(column) + 1;
    this.moves.push(column);
    this.mover = -this.mover;
  }

  undo(): void {
    const column = this.moves.pop() ?? 0;
    this.#heights[column] = this.heightOf(column) - 1;
    this.#cells[MARGIN + column * HEIGHT + this.heightOf(column)] = 0;
    this.mover = -this.mover;
  }

  /** The longest unbroken line that a disc of this side would make in the column. */
  runAt(column: number, side: number = this.mover): number {
    const cell = MARGIN + column * HEIGHT + this.heightOf(column);
    let longest = 0;
    for (const step of STEPS) {
      let run = 1;
      for (let at = cell + step; this.#cells[at] === side; at += step) run++;
      for (let at = cell - step; this.#cells[at] === side; at -= step) run++;
      longest = Math.max(longest, run);
    }
    return longest;
  }

  wins(column: number, side: number = this.mover): boolean {
    return this.runAt(column, side) >= 4;
  }
}
