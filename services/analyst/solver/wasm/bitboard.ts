/**
 * A set of cells is one 64-bit word. Column c holds bits 7c to 7c + 5, from the bottom up; the seventh bit
 * of each column stays empty, so that no line wraps into the next column when a set is shifted.
 */

const UP: u64 = 1;
export const RIGHT: u64 = 7;
const RISING: u64 = 8;
const FALLING: u64 = 6;

const BOTTOM_ROW: u64 = 0x40810204081;
export const BOARD: u64 = BOTTOM_ROW * 0b111111;
/** Masks of the odd and even rows, counted from 1 as in the literature. Odd rows favour the first player. */
export const ODD_ROWS: u64 = BOTTOM_ROW * 0b010101;
export const EVEN_ROWS: u64 = BOTTOM_ROW * 0b101010;

export function count(cells: u64): i32 {
  return i32(popcnt(cells));
}

export function hasSeveral(cells: u64): bool {
  return (cells & (cells - 1)) !== 0;
}

export function columnCells(column: i32): u64 {
  return u64(0b111111) << (u64(column) * RIGHT);
}

/** The lowest empty cell of each column. */
export function playable(filled: u64): u64 {
  return (filled + BOTTOM_ROW) & BOARD;
}

/** A unique 49-bit key for a position: in each column, the mover's discs below a bit that marks the height. */
export function keyOf(mover: u64, filled: u64): u64 {
  return mover + filled + BOTTOM_ROW;
}

/** In each column, the lowest of these cells and everything over it. */
export function fromLowestUp(cells: u64): u64 {
  const capped = cells | (BOTTOM_ROW << 6);
  return BOARD & ~((capped - BOTTOM_ROW) & ~capped);
}

/** The first cell of each line of four among these cells. */
export function foursAlong(cells: u64, step: u64): u64 {
  const pairs = cells & (cells >> step);
  return pairs & (pairs >> (2 * step));
}

export function hasVerticalOrDiagonalFour(cells: u64): bool {
  return (foursAlong(cells, UP) | foursAlong(cells, RISING) | foursAlong(cells, FALLING)) !== 0;
}

function completionsAlong(discs: u64, step: u64): u64 {
  const before = discs << step;
  const after = discs >> step;
  const twoBefore = before & (before << step);
  const twoAfter = after & (after >> step);
  return (twoBefore & ((discs << (3 * step)) | after)) | (twoAfter & ((discs >> (3 * step)) | before));
}

/** Where one more disc would make four. The caller masks it with the empty cells. */
export function threatsOf(discs: u64): u64 {
  const onTop = (discs << 1) & (discs << 2) & (discs << 3);
  return (
    onTop |
    completionsAlong(discs, RIGHT) |
    completionsAlong(discs, RISING) |
    completionsAlong(discs, FALLING)
  );
}

function begunAlong(discs: u64, room: u64, step: u64): i32 {
  const second = discs >> step;
  const third = discs >> (2 * step);
  const fourth = discs >> (3 * step);
  const twoOrMore = (discs & second) | (third & fourth) | ((discs | second) & (third | fourth));
  return count(twoOrMore & foursAlong(room, step));
}

/** How many rows and diagonals of four hold two or more of these discs, and can still be completed. */
export function begunLines(discs: u64, empty: u64): i32 {
  const room = discs | empty;
  return begunAlong(discs, room, RIGHT) + begunAlong(discs, room, RISING) + begunAlong(discs, room, FALLING);
}

/** How many lines of four pass through a cell. */
export function linesThrough(cell: u64): i32 {
  return (
    linesAlong(cell, UP) + linesAlong(cell, RIGHT) + linesAlong(cell, RISING) + linesAlong(cell, FALLING)
  );
}

function linesAlong(cell: u64, step: u64): i32 {
  const starts = cell | (cell >> step) | (cell >> (2 * step)) | (cell >> (3 * step));
  return count(starts & foursAlong(BOARD, step));
}
