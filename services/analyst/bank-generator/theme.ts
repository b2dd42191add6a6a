/** A position's theme, which says what the answer's disc does. */
import { uniqBy } from 'es-toolkit';
import {
  boardOf,
  type Cell,
  DIRECTIONS,
  heightOf,
  type Moves,
  opponentOf,
  playerAt,
  type Theme,
} from '#contracts';

const STEPS = [0, 1, 2, 3];

/** The theme, or null if the disc works in two directions at once and so fits two themes. */
export function themeOf(moves: Moves, answer: number, level: number): Theme | null {
  const mover = playerAt(moves.length);
  const lines = linesThrough(moves, answer);
  const linesWith = (discs: number, player: string): Line[] =>
    lines.filter(({ marks, empty }) => empty.length === 3 - discs && marks.every((mark) => mark === player));

  if (level === 1) return directionOf(linesWith(3, mover));
  const opponent = opponentOf(mover);
  if (level % 2 === 0 && [2, 3].some((discs) => linesWith(discs, opponent).length > 0)) return 'block';
  const threes = linesWith(2, mover);
  if (threes.length === 0) return 'trap';
  return uniqBy(threes, ({ empty }) => empty.join()).length > 1 ? 'fork' : directionOf(threes);
}

/** A line of four cells through the answer's cell, with the discs and the empty cells among the other three. */
interface Line {
  direction: Theme;
  marks: string[];
  empty: Cell[];
}

function linesThrough(moves: Moves, column: number): Line[] {
  const board = boardOf(moves);
  const row = heightOf(moves, column);
  const markAt = (cell: Cell): string | undefined => board[cell[0]]?.[cell[1]];
  return DIRECTIONS.flatMap(([up, right]) =>
    STEPS.map((place) =>
      STEPS.filter((step) => step !== place).map(
        (step): Cell => [row + (step - place) * up, column + (step - place) * right],
      ),
    )
      .filter((cells) => cells.every(markAt))
      .map((cells) => ({
        direction: up === 0 ? 'horizontal' : right === 0 ? 'vertical' : 'diagonal',
        marks: cells.flatMap((cell) => markAt(cell) ?? []).filter((mark) => mark !== '.'),
        empty: cells.filter((cell) => markAt(cell) === '.'),
      })),
  );
}

function directionOf(lines: readonly Line[]): Theme | null {
  const [only, another] = new Set(lines.map(({ direction }) => direction));
  return another ? null : (only ?? null);
}
