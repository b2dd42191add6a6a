/** Looks up grades and values in a graded match. */
import { type Grade, type Player, playerAt, type Turn, type Value } from '#contracts';
import type { GradedMatch } from '../client/analysis.ts';

export type MoveError = Exclude<Grade, 'best'>;

const REVERSED: Record<Value, Value> = { win: 'loss', draw: 'draw', loss: 'win' };

/** The value of the position before this ply, for the player who had to move. */
export function valueForMover({ values }: GradedMatch, ply: number): Value | undefined {
  const forX = values[ply];
  return forX && playerAt(ply) === 'O' ? REVERSED[forX] : forX;
}

export function turnAt(graded: GradedMatch | null, ply: number): Turn | undefined {
  return graded?.turns.find((turn) => turn.ply === ply);
}

export function moveErrorAt(graded: GradedMatch | null, ply: number): MoveError | null {
  const grade = turnAt(graded, ply)?.grade ?? null;
  return grade === 'best' ? null : grade;
}

/** How a player's moves were graded, among those where the choice mattered. */
export function tallyOf({ turns }: GradedMatch, player: Player): Record<Grade, number> {
  const tally = { best: 0, mistake: 0, blunder: 0 };
  for (const turn of turns) if (turn.player === player && turn.mattered && turn.grade) tally[turn.grade] += 1;
  return tally;
}
