import { type Moves, openColumns } from '#contracts';

const CENTRE = 3;

/** Where an arrow key takes the aim: to the next open column, or from nowhere to the one nearest the centre. */
export function aimAfter(moves: Moves, aim: number | null, by: 1 | -1): number | null {
  const open = openColumns(moves);
  if (aim === null) return open.toSorted((a, b) => Math.abs(a - CENTRE) - Math.abs(b - CENTRE))[0] ?? null;
  return (by === 1 ? open.find((column) => column > aim) : open.findLast((column) => column < aim)) ?? aim;
}
