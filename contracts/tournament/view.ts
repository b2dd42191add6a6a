/** Tournaments as the API shows them. */
import { z } from 'zod';
import { type Announcement, agentIdSchema, isSameAgent } from '../agents/agents.ts';
import { type Cost, costOf, spendSchema, totalSpend } from '../agents/spend.ts';
import { movesSchema } from '../game/board.ts';
import { type MatchState, matchIdSchema, tournamentIdSchema } from '../match/match.ts';
import { sizingSchema } from './budget.ts';
import { countedCostOf, estimatedTotalCostOf } from './cost.ts';
import { headlineOf, standingSchema, standingsOf } from './standings.ts';
import { type Entrant, hasEnded, type TournamentState, tournamentStateSchema } from './tournament.ts';

export const tournamentSummarySchema = tournamentStateSchema
  .pick({
    status: true,
    reason: true,
    format: true,
    pairs: true,
    seed: true,
    openings_version: true,
    own_table_only: true,
    concurrency: true,
    max_cost_usd: true,
    max_calls: true,
    started_at: true,
    given_up: true,
    comparison: true,
  })
  .extend({
    id: tournamentIdSchema,
    agents: z.array(agentIdSchema),
    voided: z
      .boolean()
      .default(false)
      .describe('Whether its matches are left out of every rating and figure.'),
    ended_at: z.iso.datetime().nullable(),
    played: z.int().describe('Games with a result.'),
    total: z.int(),
    spend: spendSchema,
    cost_usd: z
      .number()
      .nullable()
      .describe('Exact, so null when the cost of any call is unknown. `spend` then has a lower bound.'),
    counted_cost_usd: z
      .number()
      .describe(
        "What `max_cost_usd` is compared with: the known cost, and each other call at its agent's average.",
      ),
    estimated_total_cost_usd: z
      .number()
      .nullable()
      .describe(
        'An estimate of the cost at the end, from its own calls. Null until every agent has a call of known cost, and once it has ended.',
      ),
    is_even: z
      .boolean()
      .describe(
        'False when some pairings have played far more games than others, which skews the standings.',
      ),
    headline: z
      .string()
      .nullable()
      .describe('How it stands or ended, in words. Null before the first result.'),
    standings: z.array(standingSchema).describe('Best first.'),
  });
export type TournamentSummary = z.infer<typeof tournamentSummarySchema>;

export const tournamentViewSchema = tournamentSummarySchema.extend({
  time_left_ms: z
    .int()
    .nullable()
    .describe('Estimated from the pace so far. Null until every agent has a result, and after the end.'),
  pairings: z.array(
    z.object({
      agent_a: agentIdSchema,
      agent_b: agentIdSchema,
      wins_a: z.int(),
      wins_b: z.int(),
      draws: z.int(),
    }),
  ),
  running: z.array(
    z.object({ match_id: matchIdSchema, agent_a: agentIdSchema, agent_b: agentIdSchema, moves: movesSchema }),
  ),
  waiting: z
    .array(z.object({ agent: agentIdSchema, reason: z.string(), retry_at: z.iso.datetime().nullable() }))
    .describe('The agents whose pairings are paused, and when they are tried again.'),
});
export type TournamentView = z.infer<typeof tournamentViewSchema>;

export const estimateSchema = z.object({
  matches: z.int().describe('0 for an exam.'),
  positions: z.int().optional().describe('For an exam, the most that each agent is asked.'),
  own_table_only: tournamentStateSchema.shape.own_table_only,
  sized: sizingSchema.optional(),
  calls: z.int(),
  cost_usd: z.number().nullable().describe("Null when an agent's is unknown."),
  duration_ms: z.int().nullable().describe('Null when an agent has never played.'),
  agents: z.array(
    z.object({
      agent: agentIdSchema,
      calls: z.int(),
      reused: z.int().optional().describe('For an exam, the earlier answers that save a call each.'),
      cost_usd: z.number().nullable(),
      basis: z.string().describe('What the figures rest on, in words.'),
    }),
  ),
});
export type Estimate = z.infer<typeof estimateSchema>;

export function totalGames({ pairings, pairs }: Pick<TournamentState, 'pairings' | 'pairs'>): number {
  return pairings.length * pairs * 2;
}

export function entrantAt({ entrants }: Pick<TournamentState, 'entrants'>, index: number): Entrant {
  const entrant = entrants[index];
  if (!entrant) throw new RangeError(`The tournament has no entrant ${index}`);
  return entrant;
}

/** The estimate's total. It is a lower bound if any agent's cost is unknown. */
export function estimatedCostOf({ agents }: Estimate): Cost {
  return totalSpend(
    ...agents.map(({ calls, cost_usd }) => ({
      calls,
      known_cost_usd: cost_usd ?? 0,
      unpriced_calls: cost_usd === null ? calls : 0,
    })),
  );
}

/** Whether a runner offers this version as the agent's current one. An older version's files may have changed. */
export function isOffered(entrant: Entrant, announcements: readonly Announcement[]): boolean {
  return announcements.some(({ agents }) =>
    agents.some((offer) => offer.problem === null && isSameAgent(offer, entrant)),
  );
}

/** A tournament's summary. `running` holds the states of its running matches, whose spend is counted too. */
export function tournamentSummaryOf(
  state: TournamentState,
  running: readonly MatchState[] = [],
): TournamentSummary {
  const standings = standingsOf(state, running);
  const spend = totalSpend(...standings.map((standing) => standing.spend));
  const games = state.pairings.map(({ wins_a, wins_b, draws }) => wins_a + wins_b + draws);
  return tournamentSummarySchema.parse({
    ...state,
    id: state.tournament_id,
    agents: state.entrants.map(({ id }) => id),
    ended_at: hasEnded(state) ? state.updated_at : null,
    played: games.reduce((sum, count) => sum + count, 0),
    total: totalGames(state),
    spend,
    cost_usd: costOf(spend),
    counted_cost_usd: countedCostOf(state, running),
    estimated_total_cost_usd: hasEnded(state) ? null : estimatedTotalCostOf(state, running),
    is_even: Math.max(...games) - Math.min(...games) <= Math.max(2, state.running.length),
    headline: headlineOf(state, standings),
    standings,
  });
}

export function tournamentViewOf(
  state: TournamentState,
  running: readonly MatchState[],
  announcements: readonly Announcement[],
  now: string,
): TournamentView {
  const summary = tournamentSummaryOf(state, running);
  const done = summary.played + state.given_up;
  const isOver = hasEnded(state);
  // Estimate the time left only once every agent has a result, because bots' games end first and would make it too short.
  const hasPace = !isOver && summary.standings.every(({ games }) => games > 0);
  return {
    ...summary,
    time_left_ms: hasPace ? Math.round((state.active_ms / done) * (summary.total - done)) : null,
    pairings: state.pairings.map(({ a, b, wins_a, wins_b, draws }) => ({
      agent_a: entrantAt(state, a).id,
      agent_b: entrantAt(state, b).id,
      wins_a,
      wins_b,
      draws,
    })),
    running: running.map(({ match_id, agent_a, agent_b, moves }) => ({ match_id, agent_a, agent_b, moves })),
    waiting: isOver ? [] : state.entrants.flatMap((entrant) => waitOf(entrant, announcements, now) ?? []),
  };
}

/** Why an entrant is not being asked at the moment, or null if it is. */
export function waitOf(
  entrant: Entrant,
  announcements: readonly Announcement[],
  now: string,
): TournamentView['waiting'][number] | null {
  const { id: agent, trouble } = entrant;
  if (trouble?.retry_at && trouble.retry_at > now)
    return { agent, reason: trouble.reason, retry_at: trouble.retry_at };
  if (isOffered(entrant, announcements)) return null;
  const problem = announcements
    .flatMap(({ agents }) => agents)
    .find((offer) => isSameAgent(offer, entrant))?.problem;
  return {
    agent,
    reason: problem ?? 'No runner offers it as it was at the start. Start one, or undo the edit.',
    retry_at: null,
  };
}

export function isEstimateOverCap(
  estimate: Estimate,
  caps: { max_cost_usd?: number | null; max_calls?: number | null },
): boolean {
  const { known_cost_usd } = estimatedCostOf(estimate);
  return known_cost_usd > (caps.max_cost_usd ?? Infinity) || estimate.calls > (caps.max_calls ?? Infinity);
}

export const UNEVEN_PAIRINGS_NOTE =
  'Some pairings have played far more games than others, so go by the ratings.';
