import { z } from 'zod';
import {
  estimateSchema,
  isOwnTableOnly,
  LIST_TOURNAMENTS,
  pagingSchema,
  planTournament,
  problem,
  READ_USAGE_AVERAGES,
  ROSTER_BUCKET,
  resumeRequestSchema,
  START_TOURNAMENT,
  STEER_TOURNAMENT,
  tournamentCreatedSchema,
  tournamentIdSchema,
  tournamentRequestSchema,
  tournamentSummarySchema,
  tournamentViewSchema,
} from '#contracts';
import { ask, Bucket } from '#kit';
import { OPEN } from '../../access/guard.ts';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { linkNextPage } from '../../http/paging.ts';
import { ProblemError, problemResponse, valueOrThrow } from '../../http/problems.ts';
import { estimateOf } from './estimate.ts';

const params = z.object({ id: tournamentIdSchema });
const viewResponse = { 200: tournamentViewSchema, ...problemResponse };

const ACTIONS = [
  ['pause', 'Start no more matches and make no more calls'],
  ['resume', 'Go on, perhaps with other limits'],
  ['cancel', 'End it, and its running matches'],
] as const;

export function tournamentRoutes(server: Server, gateway: Gateway): void {
  creationRoutes(server, gateway);
  const { bus, tournaments } = gateway;

  server.get(
    '/api/tournaments',
    {
      config: OPEN,
      schema: {
        summary: 'Tournaments, newest first',
        querystring: pagingSchema,
        response: { 200: z.array(tournamentSummarySchema), ...problemResponse },
      },
    },
    async ({ query }, reply) => {
      const page = valueOrThrow(await ask(bus, LIST_TOURNAMENTS, query));
      linkNextPage(reply, page.next_cursor);
      // History lacks what running matches have spent.
      return Promise.all(
        page.tournaments.map((stored) => (stored.ended_at ? stored : tournaments.view(stored.id))),
      );
    },
  );

  server.get(
    '/api/tournaments/:id',
    { config: OPEN, schema: { summary: 'A tournament as it stands', params, response: viewResponse } },
    (request) => tournaments.view(request.params.id),
  );

  for (const [action, summary] of ACTIONS) {
    const body = (action === 'resume' ? resumeRequestSchema : z.strictObject({})).nullish();
    server.post(
      `/api/tournaments/:id/${action}`,
      { schema: { summary, params, body, response: viewResponse } },
      async (request) => {
        const { id } = request.params;
        const steered = await ask(bus, STEER_TOURNAMENT, {
          tournament_id: id,
          action,
          limits: request.body ?? {},
        });
        if (!steered.ok && steered.problem.status !== 404) throw new ProblemError(steered.problem);
        // The engine knows only the log. History may know it as a tournament that ended long ago.
        const view = await tournaments.view(id);
        if (!steered.ok) throw new ProblemError(problem(409, `The tournament ${id} has already ended.`));
        return view;
      },
    );
  }
}

function creationRoutes(server: Server, { bus }: Gateway): void {
  server.post(
    '/api/tournaments',
    {
      schema: {
        summary: 'Start a tournament',
        headers: idempotencyHeadersSchema,
        body: tournamentRequestSchema,
        response: { 200: tournamentCreatedSchema, ...problemResponse },
      },
    },
    (request) =>
      createOnce(bus, request, async (tournament_id) =>
        valueOrThrow(await ask(bus, START_TOURNAMENT, { tournament_id, request: request.body })),
      ),
  );

  server.post(
    '/api/tournaments/estimate',
    {
      schema: {
        summary: 'Check a tournament and estimate what it would take, starting nothing',
        body: tournamentRequestSchema,
        response: { 200: estimateSchema, ...problemResponse },
      },
    },
    async ({ body }) => {
      const plan = valueOrThrow(planTournament(body, await new Bucket(bus, ROSTER_BUCKET).values()));
      // Without history the estimate is rougher, and its basis says so.
      const usage = await ask(
        bus,
        READ_USAGE_AVERAGES,
        plan.agents.map(({ config_id }) => config_id),
      );
      const estimate = estimateOf(body, plan, usage.ok ? usage.value : []);
      return isOwnTableOnly(body, plan) ? { ...estimate, own_table_only: true } : estimate;
    },
  );
}
