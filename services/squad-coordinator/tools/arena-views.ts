/** Ratings and matches, cut down to what a squad agent's model needs. An undefined field is left out of the JSON. */
import {
  boardText,
  excerpt,
  type Grading,
  isAccuracyProvisional,
  type MatchSummary,
  playerAt,
  type Rating,
} from '#contracts';

const MAX_MODEL_CHARS = 80;

export function ratingLine(rating: Rating): object {
  return {
    agent: rating.agent,
    version: rating.config_id,
    kind: rating.kind,
    model: rating.model ? excerpt(rating.model, MAX_MODEL_CHARS) : undefined,
    group: rating.group,
    rating: Math.round(rating.rating),
    interval95: [Math.round(rating.low), Math.round(rating.high)],
    provisional: rating.provisional,
    wins: rating.wins,
    draws: rating.draws,
    losses: rating.losses,
    forfeits: rating.forfeits,
    accuracy: rounded(rating.accuracy),
    accuracyIsProvisional: isAccuracyProvisional(rating) || undefined,
    blunderRate: rounded(rating.blunder_rate),
    medianMoveMs: rounded(rating.median_latency_ms),
  };
}

export function matchLine(match: MatchSummary): object {
  return {
    matchId: match.id,
    X: match.agent_a,
    O: match.agent_b,
    status: match.status,
    reason: match.reason,
    winner: match.winner,
    plies: match.moves.length,
    startedAt: match.started_at,
  };
}

export function matchReport(match: MatchSummary, grading: Grading | null): object {
  return {
    ...matchLine(match),
    winnerSide: match.winner_player,
    note: grading
      ? 'Plies and columns count from 0. A mistake turns a win into a draw, and a blunder turns either into a loss.'
      : 'Plies and columns count from 0. This match has not been graded.',
    accuracy: grading && { X: rounded(grading.accuracy_a), O: rounded(grading.accuracy_b) },
    losingPly: grading?.losing_ply,
    moves: match.moves.map((column, ply) => {
      const verdict = grading?.grades.find((grade) => grade.ply === ply);
      return {
        ply,
        player: playerAt(ply),
        column,
        grade: ply < match.opening.length ? 'set opening' : verdict?.grade,
        valueForX: grading?.values[ply + 1],
        missedWin: verdict?.missed_win || undefined,
        missedBlock: verdict?.missed_block || undefined,
      };
    }),
    finalBoard: boardText(match.moves).split('\n'),
  };
}

function rounded(figure: number | null): number | null {
  return figure === null ? null : Number(figure.toFixed(3));
}
