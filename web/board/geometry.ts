/** Coordinates in the board's SVG. Row 0 is the bottom. */
import { ALL_COLUMNS, type Cell, COLUMNS, DIRECTIONS, heightOf, type Moves, ROWS } from '#contracts';

export const PITCH = 100;
const MARGIN = 14;
const HOLE_RADIUS = 40;
const LOOP_RADIUS = 48;
export const WIDTH = COLUMNS * PITCH + 2 * MARGIN;
export const HEIGHT = ROWS * PITCH + 2 * MARGIN;

export function centreOf([row, column]: Cell): { x: number; y: number } {
  return { x: MARGIN + (column + 0.5) * PITCH, y: HEIGHT - MARGIN - (row + 0.5) * PITCH };
}

function holePath(cell: Cell): string {
  const { x, y } = centreOf(cell);
  const halfTurn = `a${HOLE_RADIUS} ${HOLE_RADIUS} 0 1 0`;
  return `M${x - HOLE_RADIUS} ${y}${halfTurn} ${2 * HOLE_RADIUS} 0${halfTurn} ${-2 * HOLE_RADIUS} 0`;
}

const holes = Array.from({ length: ROWS }, (_, row) => ALL_COLUMNS.map((column) => holePath([row, column])));

/** The board's frame. Filled with the even-odd rule, the path has a hole for each cell, and discs fall behind it. */
export const FRAME_PATH = `M0 0H${WIDTH}V${HEIGHT}H0Z${holes.flat().join('')}`;

/** An outline around the discs from one cell to another. */
export function loopAround(from: Cell, to: Cell): string {
  const [start, end] = [centreOf(from), centreOf(to)];
  const [alongX, alongY] = [end.x - start.x, end.y - start.y];
  const scale = LOOP_RADIUS / Math.hypot(alongX, alongY);
  const [acrossX, acrossY] = [alongY * scale, -alongX * scale];
  const half = (sign: number): string =>
    `l${sign * alongX} ${sign * alongY}a${LOOP_RADIUS} ${LOOP_RADIUS} 0 0 1 ${-2 * sign * acrossX} ${-2 * sign * acrossY}`;
  return `M${start.x + acrossX} ${start.y + acrossY}${half(1)}${half(-1)}`;
}

/** Where each move's disc came to rest. */
export function cellsOf(moves: Moves): Cell[] {
  return moves.map((column, ply) => [heightOf(moves.slice(0, ply), column), column]);
}

export function includesCell(cells: readonly Cell[], [row, column]: Cell): boolean {
  return cells.some((cell) => cell[0] === row && cell[1] === column);
}

/** The two end cells of each line of four or more. One move can complete several lines. */
export function linesThrough(cells: readonly Cell[]): [Cell, Cell][] {
  return DIRECTIONS.flatMap(([up, right]) =>
    cells.flatMap((first): [Cell, Cell][] => {
      const along = (steps: number): Cell => [first[0] + up * steps, first[1] + right * steps];
      if (includesCell(cells, along(-1))) return [];
      let length = 1;
      while (includesCell(cells, along(length))) length += 1;
      return length >= 4 ? [[first, along(length - 1)]] : [];
    }),
  );
}
