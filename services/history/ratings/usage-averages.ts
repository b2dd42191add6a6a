/** The calls, tokens and time that a configuration typically needs for a move. Estimates use these. */
import { mapValues } from 'es-toolkit';
import { meanCallUsd, paidCallsOf, type Spend, type Tokens, type UsageAverages } from '#contracts';
import type { Tally } from './tally.ts';

/** A configuration's average usage, from its tally. The tally must count at least one reply. */
export function usageAveragesOf(tally: Tally): Omit<UsageAverages, 'config_id'> {
  const { games, forfeits, playedOut, usage, tokenParts, spend } = tally;
  const moves = usage.replies - usage.unreadable - usage.cutOff - usage.columnFull;
  const tokens = { ...tokenParts, input: usage.inputTokens, output: usage.outputTokens };
  return {
    games,
    played_out: playedOut,
    // Forfeited turns count as well as moves, since they used calls too.
    calls_per_move: Math.max(1, usage.replies / Math.max(1, moves + forfeits)),
    mean_latency_ms: usage.latencyMs / usage.calls,
    ...perCallOf(tokens, usage.metered, spend),
  };
}

/** `tokens` is the total of the `metered` calls, which are those that reported their tokens. */
export function perCallOf(
  { input, output, cached_input = 0, cache_write = 0 }: Tokens,
  metered: number,
  spend: Spend,
): Pick<UsageAverages, 'tokens_per_call' | 'cost_per_call_usd'> {
  return {
    tokens_per_call:
      metered > 0
        ? mapValues({ input, output, cached_input, cache_write }, (total) => total / metered)
        : null,
    cost_per_call_usd: paidCallsOf(spend) === 0 ? 0 : meanCallUsd(spend),
  };
}
