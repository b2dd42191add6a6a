/** The texts that describe a match. */
import { type EndReason, type FaultKind, type MatchSummary, opponentOf, playerAt } from '#contracts';
import { agentOf } from '../live/live-match.ts';

export const REASON_NAMES: Record<EndReason, string> = {
  connect_four: 'Four in a row',
  draw: 'Board full',
  timeout: 'Out of time',
  invalid_reply: 'Unreadable replies',
  column_full: 'Played full columns',
  agent_error: 'Agent failed',
  cancelled: 'Stopped early',
};

export const FAULT_NAMES: Record<FaultKind, string> = {
  invalid_reply: 'Unreadable',
  column_full: 'Full column',
  timeout: 'Out of time',
  agent_error: 'Failed',
  provider_unavailable: 'Provider unavailable',
  provider_refused: 'Provider refused',
};

export function headlineOf(match: MatchSummary): string {
  if (match.status === 'playing') return 'Playing';
  if (match.status === 'cancelled') return 'Cancelled';
  return match.winner === null ? 'Draw' : `${match.winner} wins`;
}

export function explanationOf(match: MatchSummary): string {
  const { reason, detail, winner_player } = match;
  if (reason === null) return '';
  if (reason === 'cancelled') return detail ?? 'The match was stopped before its end.';
  if (reason === 'connect_four') return `Four in a row, after ${match.moves.length} moves.`;
  if (winner_player === null) return 'The board is full.';
  const loser = agentOf(match, opponentOf(winner_player));
  return `${loser} forfeits. ${detail ?? `${REASON_NAMES[reason]}.`}`;
}

/** What a screen reader says on reaching the position with this many discs. */
export function announcementOf(match: MatchSummary, ply: number): string {
  const player = playerAt(ply - 1);
  const column = match.moves[ply - 1];
  const mover = ply <= match.opening.length ? 'the opening' : agentOf(match, player);
  const move =
    column === undefined ? 'Empty board.' : `Move ${ply}: ${mover} drops ${player} in column ${column}.`;
  const isOver = match.status !== 'playing' && ply === match.moves.length;
  return isOver ? `${move} ${headlineOf(match)}. ${explanationOf(match)}` : move;
}
