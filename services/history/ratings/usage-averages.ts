/** The calls, tokens and time that a configuration typically needs for a move. Tournament estimates use these. */
import { meanCallUsd, paidCallsOf, type UsageAverages } from '#contracts';
import type { Tally } from './tally.ts';

/** A configuration's average usage, from its tally. The tally must count at least one reply. */
export function usageAveragesOf(tally: Tally): Omit<UsageAverages, 'config_id'> {
  const { games, forfeits, playedOut, usage, tokenParts, spend } = tally;
  const moves = usage.replies - usage.unreadable - usage.cutOff - usage.columnFull;
  const perCall = (tokens = 0): number => tokens / usage.metered;
  return {
    games,
    played_out: playedOut,
    // Forfeited turns count as well as moves, since they used calls too.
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
