/** A position's theme, which says what the answer's disc does. docs/internals/exam-bank.md defines each theme. */
import { uniqBy } from 'es-toolkit';
import { type Moves, playerAt, type Theme, threatenedColumns } from '#contracts';
import { type Line, linesOf } from './lines.ts';

/** The theme, or null if the disc completes lines in two directions, and so fits two themes. */
export function themeOf(moves: Moves, answer: number, level: number): Theme | null {
  const own = linesOf(playerAt(moves.length), moves, answer);
  if (level === 1) return directionOf(own.filter(({ discs }) => discs === 3));
  if (level % 2 === 0) return threatenedColumns(moves).includes(answer) ? 'block' : 'trap';
  const threes = own.filter(({ discs }) => discs === 2);
  if (threes.length === 0) return 'trap';
  return uniqBy(threes, ({ empty }) => empty.join()).length > 1 ? 'fork' : directionOf(threes);
}

function directionOf(lines: readonly Line[]): Theme | null {
  const [only, another] = new Set(lines.map(({ direction }) => direction));
  return another ? null : (only ?? null);
}
