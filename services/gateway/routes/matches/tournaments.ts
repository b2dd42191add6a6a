import { z } from 'zod';
import {
  type BudgetedTournament,
  budgetedTournamentSchema,
  type Estimate,
  estimateSchema,
  isOwnTableOnly,
  LIST_TOURNAMENTS,
  MAX_PAIRS,
  MAX_TOURNAMENT_MATCHES,
  pagingSchema,
  planTournament,
  ROSTER_BUCKET,
  type Sizing,
  START_TOURNAMENT,
  STEER_TOURNAMENT,
  sizingSchema,
  type TournamentPlan,
  type TournamentRequest,
  type TournamentView,
  tournamentCreatedSchema,
  tournamentIdSchema,
  tournamentSummarySchema,
  tournamentViewSchema,
  type UsageAverages,
} from '#contracts';
import { ask, Bucket, type Bus } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { linkNextPage } from '../../http/paging.ts';
import { askOrThrow, valueOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';
import { type Order, steeringRoutes, viewAfter } from '../../http/steering.ts';
import { readUsage } from '../../readers/usage.ts';
import { capOf, reserveFor, sizeToBudget } from '../../studies/budget.ts';
import { estimateOf } from './estimate.ts';

const MIN_BUDGETED_PAIRS = 2;

const params = z.object({ id: tournamentIdSchema });
const returns = tournamentViewSchema;

export function tournamentRoutes(server: Server, gateway: Gateway): void {
  creationRoutes(server, gateway);
  const { bus, readTournament } = gateway;

  server.get(
    '/api/tournaments',
    route({
      summary: 'Tournaments, newest first',
      querystring: pagingSchema,
      returns: z.array(tournamentSummarySchema),
      open: true,
    }),
    async ({ query }, reply) => {
      const page = await askOrThrow(bus, LIST_TOURNAMENTS, query);
      linkNextPage(reply, page.next_cursor);
      // History does not know what running matches have spent, so read unfinished tournaments from the log.
      return Promise.all(
        page.tournaments.map((stored) => (stored.ended_at ? stored : readTournament(stored.id))),
      );
    },
  );

  server.get(
    '/api/tournaments/:id',
    route({ summary: 'A tournament as it stands', params, returns, open: true }),
    (request) => readTournament(request.params.id),
  );

  steeringRoutes(server, '/api/tournaments', { params, returns }, (id, order) =>
    steerTournament(gateway, id, order),
  );
}

export function steerTournament(
  { bus, readTournament }: Gateway,
  id: string,
  order: Order,
): Promise<TournamentView> {
  return viewAfter(ask(bus, STEER_TOURNAMENT, { tournament_id: id, ...order }), `tournament ${id}`, () =>
    readTournament(id),
  );
}

/** Starts a tournament, or with `margin` a comparison. Returns what its budget bought, if it has one. */
export async function startTournament(
  bus: Bus,
  tournament_id: string,
  body: BudgetedTournament,
  margin?: number,
): Promise<Sizing | undefined> {
  const { request, sized } = await sizeTournament(bus, body);
  await askOrThrow(bus, START_TOURNAMENT, { tournament_id, request, margin });
  return sized;
}

export async function estimateTournament(bus: Bus, body: BudgetedTournament): Promise<Estimate> {
  const { request, sized } = await sizeTournament(bus, body);
  const { plan, usage } = await planWithUsage(bus, request);
  const estimate = { ...estimateOf(request, plan, usage), sized };
  return isOwnTableOnly(request, plan) ? { ...estimate, own_table_only: true } : estimate;
}

function creationRoutes(server: Server, { bus }: Gateway): void {
  server.post(
    '/api/tournaments',
    route({
      summary: 'Start a tournament',
      headers: idempotencyHeadersSchema,
      body: budgetedTournamentSchema,
      returns: tournamentCreatedSchema.extend({ sized: sizingSchema.optional() }),
    }),
    (request) =>
      createOnce(bus, request, async (tournament_id) => ({
        tournament_id,
        sized: await startTournament(bus, tournament_id, request.body),
      })),
  );

  server.post(
    '/api/tournaments/estimate',
    route({
      summary: 'Check a tournament and estimate what it would take, starting nothing',
      body: budgetedTournamentSchema,
      returns: estimateSchema,
    }),
    ({ body }) => estimateTournament(bus, body),
  );
}

/** Turns a request's budget, if it has one, into a number of pairs and a cap. */
async function sizeTournament(
  bus: Bus,
  { budget_usd, pairs: given, ...rest }: BudgetedTournament,
): Promise<{ request: TournamentRequest; sized?: Sizing }> {
  const request = { ...rest, pairs: given ?? MIN_BUDGETED_PAIRS };
  if (budget_usd === undefined) return { request };
  const { plan, usage } = await planWithUsage(bus, request);
  const most = Math.min(MAX_PAIRS, Math.floor(MAX_TOURNAMENT_MATCHES / (2 * plan.pairings.length)));
  const range = { unit: 'pair', least: MIN_BUDGETED_PAIRS, most, given } as const;
  const estimateAt = (size: number): Estimate => estimateOf({ ...request, pairs: size }, plan, usage);
  const pairs = sizeToBudget(budget_usd, range, estimateAt, reserveFor(plan.agents));
  const sized = { pairs: valueOrThrow(pairs), max_cost_usd: capOf(budget_usd, rest.max_cost_usd) };
  return { request: { ...request, ...sized }, sized };
}

async function planWithUsage(
  bus: Bus,
  request: TournamentRequest,
): Promise<{ plan: TournamentPlan; usage: UsageAverages[] }> {
  const plan = valueOrThrow(planTournament(request, await new Bucket(bus, ROSTER_BUCKET).values()));
  return { plan, usage: await readUsage(bus, plan.agents, 'games') };
}
