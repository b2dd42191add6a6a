import type { UsageAverages } from '#contracts';
import { perCallOf } from '../ratings/usage-averages.ts';
import type { ExamTally } from './tally.ts';

/** A configuration's average usage in exams. There must be at least one reply. */
export function examUsageOf(replies: ExamTally['replies']): Omit<UsageAverages, 'config_id'> {
  const { count, invalid, latencyMs, tokens, metered, spend } = replies;
  return {
    games: 0,
    exam_answers: count,
    played_out: { games: 0, moves: 0 },
    // In a game, an agent is asked again after an invalid reply.
    calls_per_move: 1 + invalid / count,
    mean_latency_ms: latencyMs / count,
    ...perCallOf(tokens, metered, spend),
  };
}
