/** Formats a match's move grades for a terminal. */
import type { MatchDetail, Turn } from '#contracts';
import { seatText } from './match-text.ts';

/** A turn's grade, with any missed win or block. Null if the turn has no grade. */
export function gradeText({ grade, missed_win, missed_block }: Turn): string | null {
  return (
    grade && [grade, missed_win && 'missed win', missed_block && 'missed block'].filter(Boolean).join(', ')
  );
}

export function gradingLines(match: MatchDetail): string[] {
  if (match.status === 'playing') return [];
  if (match.values === null) return ['Grading is pending.'];
  const losing = match.turns.find(({ ply }) => ply === match.losing_ply);
  const losingMove = losing
    ? `ply ${losing.ply}, ${seatText(losing.agent, losing.player)} in column ${losing.column}`
    : 'none';
  const x = `${seatText(match.agent_a, 'X')} ${accuracyText(match.accuracy_a)}`;
  const o = `${seatText(match.agent_b, 'O')} ${accuracyText(match.accuracy_b)}`;
  return [`Losing move: ${losingMove}.`, `Accuracy: ${x}, ${o}.`];
}

function accuracyText(share: number | null): string {
  return share === null ? 'had no choice that mattered' : `${Math.round(100 * share)}%`;
}
