import {
  ASSUMED_MOVES_PER_GAME,
  assumedTokensOf,
  callUsdAt,
  counted,
  DEFAULT_TOURNAMENT_CONCURRENCY,
  type Estimate,
  type ExamRequest,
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
/** Agora's own time to hand out, score and store one call of an exam. Built-in bots are asked in bulk, and add none. */
const OVERHEAD_PER_CALL_MS = 10;

/** What one agent is expected to be asked. */
interface Workload {
  agent: RosterEntry;
  usage: UsageAverages | undefined;
  calls: number;
  reused?: number;
}

/** Estimates a tournament's calls, cost and duration from its agents' past usage or prices, assuming no forfeits. */
export function estimateOf(
  request: TournamentRequest,
  { agents, pairings }: TournamentPlan,
  known: readonly UsageAverages[],
): Estimate {
  const workloads = agents.map((agent, index) => {
    const games = totalGames({
      pairs: request.pairs,
      pairings: pairings.filter(({ a, b }) => a === index || b === index),
    });
    const usage = usageOf(agent, known);
    return { agent, usage, calls: Math.round(games * movesPerGameOf(usage) * (usage?.calls_per_move ?? 1)) };
  });
  const matches = totalGames({ pairings, pairs: request.pairs });
  const atOnce = Math.min(request.concurrency ?? DEFAULT_TOURNAMENT_CONCURRENCY, matches);
  return { matches, ...totalsOf(workloads, atOnce) };
}

/** Estimates an exam in the same way. `reusable` lists, for each agent, the numbers of the positions that need no call. */
export function examEstimateOf(
  { concurrency = DEFAULT_TOURNAMENT_CONCURRENCY }: Pick<ExamRequest, 'concurrency'>,
  { agents, positions }: { agents: readonly RosterEntry[]; positions: number },
  known: readonly UsageAverages[],
  reusable: readonly number[][],
): Estimate {
  const workloads = agents.map((agent, index) => {
    const reused = reusable[index]?.filter((number) => number < positions).length ?? 0;
    return { agent, usage: usageOf(agent, known), calls: positions - reused, reused };
  });
  const { duration_ms: agentsMs, ...totals } = totalsOf(
    workloads,
    Math.min(concurrency, agents.length * positions),
  );
  const overheadMs = OVERHEAD_PER_CALL_MS * totals.calls;
  return { matches: 0, positions, ...totals, duration_ms: agentsMs === null ? null : agentsMs + overheadMs };
}

function usageOf(agent: RosterEntry, known: readonly UsageAverages[]): UsageAverages | undefined {
  return known.find(({ config_id }) => config_id === agent.config_id);
}

function totalsOf(workloads: readonly Workload[], atOnce: number): Omit<Estimate, 'matches'> {
  const rows = workloads.map((workload) => {
    const { agent, usage, calls, reused } = workload;
    const isBuiltIn = agent.kind === 'builtin';
    const callMs = usage?.mean_latency_ms ?? (isBuiltIn ? ASSUMED_BUILT_IN_MOVE_MS : null);
    const { callUsd, basis } = callCostOf(workload);
    const timesCalls = (each: number | null): number | null =>
      each === null && calls > 0 ? null : calls * (each ?? 0);
    return {
      shown: { agent: agent.id, calls: isBuiltIn ? 0 : calls, reused, cost_usd: timesCalls(callUsd), basis },
      busyMs: timesCalls(callMs),
      limit: agent.concurrency,
    };
  });
  const agents = rows.map(({ shown }) => shown);
  const busyMs = sumOf(rows.map((row) => row.busyMs));
  const slowestMs = Math.max(...rows.map((row) => (row.busyMs ?? 0) / (row.limit ?? atOnce)));
  return {
    calls: agents.reduce((sum, { calls }) => sum + calls, 0),
    cost_usd: sumOf(agents.map((row) => row.cost_usd)),
    duration_ms: busyMs === null ? null : Math.round(Math.max(busyMs / atOnce, slowestMs)),
    agents,
  };
}

/** An agent's expected moves in a game. Forfeited games are left out, as they say nothing about a game's normal length. */
function movesPerGameOf(usage: UsageAverages | undefined): number {
  const { games = 0, moves = 0 } = usage?.played_out ?? {};
  return (moves + ASSUMED_LENGTH_WEIGHT * ASSUMED_MOVES_PER_GAME) / (games + ASSUMED_LENGTH_WEIGHT);
}

function callCostOf({ agent, usage, reused }: Workload): { callUsd: number | null; basis: string } {
  const { kind, price, has_price } = agent;
  if (kind === 'builtin') return { callUsd: 0, basis: 'built in, and free' };
  const earlier = usage?.exam_answers
    ? counted(usage.exam_answers, 'earlier exam answer')
    : counted(usage?.games ?? 0, 'earlier game');
  const past = `the calls in its ${earlier}`;
  if (price && price.input + price.output === 0) {
    // An exam makes one call for each position, so only a tournament's number of calls is uncertain.
    const calls = usage?.games ? past : `a guess of ${ASSUMED_MOVES_PER_GAME} moves a game`;
    return { callUsd: price.call, basis: reused === undefined ? `its price, and ${calls}` : 'its price' };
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
