/** What a configuration usually takes for a move, from which a tournament is estimated. */
import { meanCallUsd, paidCallsOf, type UsageAverages } from '#contracts';
import type { Tally } from './tally.ts';

/** The tally must have a reply. */
export function habitsOf(tally: Tally): Omit<UsageAverages, 'config_id'> {
  const { games, forfeits, playedOut, usage, tokenParts, spend } = tally;
  const moves = usage.replies - usage.unreadable - usage.cutOff - usage.columnFull;
  const perCall = (tokens = 0): number => tokens / usage.metered;
  return {
    games,
    played_out: playedOut,
    // A turn that it forfeited took calls too.
    calls_per_move: Math.max(1, usage.replies / Math.max(1, moves + forfeits)),
    mean_latency_ms: usage.latencyMs / usage.calls,
    tokens_per_call:
      usage.metered > 0
        ? {
            input: perCall(usage.inputTokens),
            output: perCall(usage.outputTokens),
            cached_input: perCall(tokenParts.cached_input),
            cache_write: perCall(tokenParts.cache_write),
          }
        : null,
    cost_per_call_usd: paidCallsOf(spend) === 0 ? 0 : meanCallUsd(spend),
  };
}
