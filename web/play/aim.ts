import { type Moves, openColumns } from '#contracts';

const CENTRE = 3;

/** The column that an arrow key selects: the next open one or, if none is selected yet, the open one nearest the centre. */
export function aimAfter(moves: Moves, aim: number | null, by: 1 | -1): number | null {
  const open = openColumns(moves);
  if (aim === null) return open.toSorted((a, b) => Math.abs(a - CENTRE) - Math.abs(b - CENTRE))[0] ?? null;
  return (by === 1 ? open.find((column) => column > aim) : open.findLast((column) => column < aim)) ?? aim;
}
