import { z } from 'zod';
import { keyCreatedSchema, keyIdSchema, keyRequestSchema, keySchema } from '#contracts';
import type { Gateway, Server } from '../gateway.ts';
import { viewOf } from '../keys/budget.ts';
import { problemResponse, valueOrThrow } from '../problems.ts';

export function keyRoutes(server: Server, { keys, ledger }: Gateway): void {
  server.post(
    '/api/keys',
    {
      schema: {
        summary: 'Make a key for an outside agent',
        body: keyRequestSchema.nullish(),
        response: { 200: keyCreatedSchema, ...problemResponse },
      },
    },
    async ({ body }, reply) => {
      const [key, secret] = valueOrThrow(await keys.mint(body ?? keyRequestSchema.parse({}), 'operator'));
      reply.header('cache-control', 'no-store');
      return { ...viewOf(key), key: secret };
    },
  );

  server.get(
    '/api/keys',
    {
      schema: {
        summary: 'All keys, newest first, with what they have spent',
        response: { 200: z.array(keySchema), ...problemResponse },
      },
    },
    async () => Promise.all((await keys.all()).map(async (key) => viewOf(await ledger.settle(key)))),
  );

  server.delete(
    '/api/keys/:id',
    {
      schema: {
        summary: 'Revoke a key, and cancel its missions and matches',
        params: z.object({ id: keyIdSchema }),
        response: { 200: keySchema, ...problemResponse },
      },
    },
    async ({ params }) => viewOf(valueOrThrow(await ledger.revoke(params.id))),
  );
}
