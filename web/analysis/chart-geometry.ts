/** Coordinates in the chart of a game's value, as percentages of its size. The top means that X wins. */
import type { Value } from '#contracts';

export const LEVELS: Record<Value, number> = { win: 12.5, draw: 50, loss: 87.5 };

export function xOf(ply: number, lastPly: number): number {
  return (100 * ply) / Math.max(lastPly, 1);
}

/** The ply nearest to a horizontal position, which is given as a fraction of the chart's width. */
export function plyAt(share: number, lastPly: number): number {
  return Math.round(Math.min(Math.max(share, 0), 1) * lastPly);
}

export function lineOf(values: readonly Value[], lastPly: number): string {
  return values.map((value, ply) => `${xOf(ply, lastPly)},${LEVELS[value]}`).join(' ');
}

/** The points of the polygon between the chart's line and the level of a draw. */
export function areaOf(values: readonly Value[], lastPly: number): string {
  const line = lineOf(values, lastPly);
  return `0,${LEVELS.draw} ${line} ${xOf(values.length - 1, lastPly)},${LEVELS.draw}`;
}
