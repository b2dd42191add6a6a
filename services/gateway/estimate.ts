import {
  DEFAULT_TOURNAMENT_CONCURRENCY,
  type Estimate,
  type Habits,
  type RosterEntry,
  type TournamentPlan,
  type TournamentRequest,
  totalGames,
} from '#contracts';

// For an agent that has never played. Reasoning makes the output anything from one token to thousands.
const ASSUMED_CALLS_PER_GAME = 10;
const ASSUMED_TOKENS = { api: { input: 150, output: 1000 }, other: { input: 1500, output: 1000 } };
const ASSUMED_BUILT_IN_MOVE_MS = 10;

/** What a tournament would take, from what its agents have used before, or else from their prices. */
export function estimateOf(
  request: TournamentRequest,
  { agents, pairings }: TournamentPlan,
  known: readonly Habits[],
): Estimate {
  const rows = agents.map((agent, place) => {
    const games = totalGames({
      pairs: request.pairs,
      pairings: pairings.filter(({ a, b }) => a === place || b === place),
    });
    const habits = known.find(({ config_id }) => config_id === agent.config_id);
    const moves = Math.round(games * (habits?.calls_per_game || ASSUMED_CALLS_PER_GAME));
    const isBuiltIn = agent.kind === 'builtin';
    const moveMs = habits?.mean_latency_ms ?? (isBuiltIn ? ASSUMED_BUILT_IN_MOVE_MS : null);
    const { callUsd, basis } = callCostOf(agent, habits);
    const busyMs = moveMs === null ? null : moves * moveMs;
    return {
      agent: agent.id,
      calls: isBuiltIn ? 0 : moves,
      cost_usd: callUsd === null ? null : moves * callUsd,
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

export function callCostOf(
  { kind, price, has_price }: RosterEntry,
  habits: Habits | undefined,
): { callUsd: number | null; basis: string } {
  if (kind === 'builtin') return { callUsd: 0, basis: 'built in, and free' };
  const past = `its ${habits?.games} earlier ${habits?.games === 1 ? 'game' : 'games'}`;
  if (price) {
    const { input, output } = habits?.tokens_per_call ?? ASSUMED_TOKENS[kind === 'api' ? 'api' : 'other'];
    const callUsd = price.call + (input * price.input + output * price.output) / 1e6;
    const isByToken = price.input + price.output > 0;
    const assumed = isByToken
      ? `${input} tokens in and ${output} out for each call`
      : `${ASSUMED_CALLS_PER_GAME} calls a game`;
    const isMeasured = isByToken ? habits?.tokens_per_call : habits;
    return { callUsd, basis: `its price, and ${isMeasured ? past : `a guess of ${assumed}`}` };
  }
  const callUsd = habits?.cost_per_call_usd ?? null;
  if (callUsd !== null) return { callUsd, basis: past };
  return { callUsd, basis: has_price ? 'unknown until it has played' : 'unknown: it has no price' };
}

function sumOf(figures: readonly (number | null)[]): number | null {
  return figures.reduce((sum, figure) => (sum === null || figure === null ? null : sum + figure), 0);
}
