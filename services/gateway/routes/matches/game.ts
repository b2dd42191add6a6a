import type { z } from 'zod';
import {
  CANCEL_MATCH,
  gameOf,
  gameSchema,
  moveRequestSchema,
  PLAY_MOVE,
  type Result,
  START_MATCH,
  type StartResponse,
  type StoredKey,
  startRequestSchema,
  startResponseSchema,
} from '#contracts';
import { ask } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { matchParamsSchema } from '../../http/params.ts';
import { askOrThrow, httpError, valueOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';
import { mayCancel, withMatchBudget } from '../../keys/matches.ts';

/** Asks the game-engine to start a match. A caller with a key must have the budget for the match. */
export function startMatch(
  gateway: Gateway,
  key: StoredKey | null,
  match: z.infer<typeof START_MATCH.input>,
): Promise<Result<StartResponse>> {
  if (!key) return ask(gateway.bus, START_MATCH, match);
  return withMatchBudget(gateway, key, match, () =>
    ask(gateway.bus, START_MATCH, { ...match, for_key: true }),
  );
}

export function gameRoutes(server: Server, gateway: Gateway): void {
  const { bus, matches } = gateway;

  server.post(
    '/api/game/start',
    route({
      summary: 'Start a match',
      headers: idempotencyHeadersSchema,
      body: startRequestSchema,
      returns: startResponseSchema,
    }),
    (request) =>
      createOnce(bus, request, async (match_id) =>
        valueOrThrow(await startMatch(gateway, request.key, { match_id, request: request.body })),
      ),
  );

  server.get(
    '/api/game/:id',
    route({ summary: 'A match as it stands', params: matchParamsSchema, returns: gameSchema, open: true }),
    async ({ params }) => matches.withMarks(gameOf(await matches.latest(params.id))),
  );

  server.post(
    '/api/game/:id/move',
    route({
      summary: 'Move for a `human` seat',
      params: matchParamsSchema,
      body: moveRequestSchema,
      returns: gameSchema,
      // The seat token in the body authorises the move.
      open: true,
    }),
    async ({ params, body }) => gameOf(await askOrThrow(bus, PLAY_MOVE, { match_id: params.id, ...body })),
  );

  server.post(
    '/api/game/:id/cancel',
    route({ summary: 'End a match with no winner', params: matchParamsSchema, returns: gameSchema }),
    async ({ params, key }) => {
      if (key) valueOrThrow(await mayCancel(gateway, key, params.id));
      const cancelled = await ask(bus, CANCEL_MATCH, { match_id: params.id });
      if (cancelled.ok || cancelled.problem.status !== 404) return gameOf(valueOrThrow(cancelled));
      // The engine sees only the log, which expires old matches. A match found in history gets a 409, not a 404.
      await matches.latest(params.id);
      throw httpError(409, `The match ${params.id} has already ended.`);
    },
  );
}
