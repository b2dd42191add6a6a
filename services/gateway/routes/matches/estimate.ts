import {
  ASSUMED_MOVES_PER_GAME,
  assumedTokensOf,
  callUsdAt,
  DEFAULT_TOURNAMENT_CONCURRENCY,
  type Estimate,
  type RosterEntry,
  type TournamentPlan,
  type TournamentRequest,
  totalGames,
  type UsageAverages,
} from '#contracts';

/**
 * The assumed game length is averaged with an agent's real games as if it were this many games, as early ones may be
 * untypical.
 */
const ASSUMED_LENGTH_WEIGHT = 2;
const ASSUMED_BUILT_IN_MOVE_MS = 10;

/** Estimates a tournament's calls, cost and duration from its agents' past usage or prices, assuming no forfeits. */
export function estimateOf(
  request: TournamentRequest,
  { agents, pairings }: TournamentPlan,
  known: readonly UsageAverages[],
): Estimate {
  const rows = agents.map((agent, index) => {
    const games = totalGames({
      pairs: request.pairs,
      pairings: pairings.filter(({ a, b }) => a === index || b === index),
    });
    const usage = known.find(({ config_id }) => config_id === agent.config_id);
    const calls = Math.round(games * movesPerGameOf(usage) * (usage?.calls_per_move ?? 1));
    const isBuiltIn = agent.kind === 'builtin';
    const callMs = usage?.mean_latency_ms ?? (isBuiltIn ? ASSUMED_BUILT_IN_MOVE_MS : null);
    const { callUsd, basis } = callCostOf(agent, usage);
    const busyMs = callMs === null ? null : calls * callMs;
    return {
      agent: agent.id,
      calls: isBuiltIn ? 0 : calls,
      cost_usd: callUsd === null ? null : calls * callUsd,
      basis,
      busyMs,
      limit: agent.concurrency,
    };
  });
  const matches = totalGames({ pairings, pairs: request.pairs });
  const atOnce = Math.min(request.concurrency ?? DEFAULT_TOURNAMENT_CONCURRENCY, matches);
  const busyMs = sumOf(rows.map((row) => row.busyMs));
  const slowestMs = Math.max(...rows.map((row) => (row.busyMs ?? 0) / (row.limit ?? atOnce)));
  return {
    matches,
    calls: rows.reduce((sum, { calls }) => sum + calls, 0),
    cost_usd: sumOf(rows.map((row) => row.cost_usd)),
    duration_ms: busyMs === null ? null : Math.round(Math.max(busyMs / atOnce, slowestMs)),
    agents: rows.map(({ agent, calls, cost_usd, basis }) => ({ agent, calls, cost_usd, basis })),
  };
}

/** An agent's expected moves in a game. Forfeited games are left out, as they say nothing about a game's normal length. */
function movesPerGameOf(usage: UsageAverages | undefined): number {
  const { games = 0, moves = 0 } = usage?.played_out ?? {};
  return (moves + ASSUMED_LENGTH_WEIGHT * ASSUMED_MOVES_PER_GAME) / (games + ASSUMED_LENGTH_WEIGHT);
}

function callCostOf(
  agent: RosterEntry,
  usage: UsageAverages | undefined,
): { callUsd: number | null; basis: string } {
  const { kind, price, has_price } = agent;
  if (kind === 'builtin') return { callUsd: 0, basis: 'built in, and free' };
  const past = `the calls in its ${usage?.games} earlier ${usage?.games === 1 ? 'game' : 'games'}`;
  if (price && price.input + price.output === 0) {
    const guess = `a guess of ${ASSUMED_MOVES_PER_GAME} moves a game`;
    return { callUsd: price.call, basis: `its price, and ${usage ? past : guess}` };
  }
  if (price && usage?.tokens_per_call)
    return { callUsd: callUsdAt(price, usage.tokens_per_call), basis: `its price, and ${past}` };
  if (usage && usage.cost_per_call_usd !== null) return { callUsd: usage.cost_per_call_usd, basis: past };
  if (!price)
    return { callUsd: null, basis: has_price ? 'unknown until it has played' : 'unknown: it has no price' };
  const tokens = assumedTokensOf(agent);
  const guess = `a guess of ${tokens.input} tokens in and ${tokens.output} out for each move`;
  return { callUsd: callUsdAt(price, tokens), basis: `its price, and ${guess}` };
}

function sumOf(figures: readonly (number | null)[]): number | null {
  return figures.reduce((sum, figure) => (sum === null || figure === null ? null : sum + figure), 0);
}
