import {
  CANCEL_MATCH,
  gameOf,
  gameSchema,
  moveRequestSchema,
  PLAY_MOVE,
  problem,
  startRequestSchema,
  startResponseSchema,
} from '#contracts';
import { ask } from '#kit';
import { OPEN } from '../../access/guard.ts';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { matchParamsSchema } from '../../http/params.ts';
import { ProblemError, problemResponse, valueOrThrow } from '../../http/problems.ts';
import { mayCancel, startMatch } from '../../keys/matches.ts';

export function gameRoutes(server: Server, gateway: Gateway): void {
  const { bus, matches } = gateway;

  server.post(
    '/api/game/start',
    {
      schema: {
        summary: 'Start a match',
        headers: idempotencyHeadersSchema,
        body: startRequestSchema,
        response: { 200: startResponseSchema, ...problemResponse },
      },
    },
    (request) =>
      createOnce(bus, request, async (match_id) =>
        valueOrThrow(await startMatch(gateway, request.key, match_id, request.body)),
      ),
  );

  server.get(
    '/api/game/:id',
    {
      config: OPEN,
      schema: {
        summary: 'A match as it stands',
        params: matchParamsSchema,
        response: { 200: gameSchema, ...problemResponse },
      },
    },
    async ({ params }) => matches.withMarks(gameOf(await matches.latest(params.id))),
  );

  server.post(
    '/api/game/:id/move',
    {
      // The seat's token is all the authority that a move needs.
      config: OPEN,
      schema: {
        summary: 'Move for a `human` seat',
        params: matchParamsSchema,
        body: moveRequestSchema,
        response: { 200: gameSchema, ...problemResponse },
      },
    },
    async ({ params, body }) =>
      gameOf(valueOrThrow(await ask(bus, PLAY_MOVE, { match_id: params.id, ...body }))),
  );

  server.post(
    '/api/game/:id/cancel',
    {
      schema: {
        summary: 'End a match with no winner',
        params: matchParamsSchema,
        response: { 200: gameSchema, ...problemResponse },
      },
    },
    async ({ params, key }) => {
      if (key) valueOrThrow(await mayCancel(gateway, key, params.id));
      const cancelled = await ask(bus, CANCEL_MATCH, { match_id: params.id });
      if (cancelled.ok || cancelled.problem.status !== 404) return gameOf(valueOrThrow(cancelled));
      // The engine knows only the log. History may know it as a match that ended long ago.
      await matches.latest(params.id);
      throw new ProblemError(problem(409, `The match ${params.id} has already ended.`));
    },
  );
}
