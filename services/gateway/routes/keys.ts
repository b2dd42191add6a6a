import { z } from 'zod';
import { keyCreatedSchema, keyIdSchema, keyRequestSchema, keySchema, optionalPagingSchema } from '#contracts';
import type { Gateway, Server } from '../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../http/idempotency.ts';
import { sliceOf } from '../http/paging.ts';
import { valueOrThrow } from '../http/problems.ts';
import { route } from '../http/route.ts';
import { viewOf } from '../keys/budget.ts';
import { revoke, settle } from '../keys/ledger.ts';

export function keyRoutes(server: Server, gateway: Gateway): void {
  const { bus, keys } = gateway;
  server.post(
    '/api/keys',
    route({
      summary: 'Make a key for an outside agent',
      headers: idempotencyHeadersSchema,
      body: keyRequestSchema.nullish(),
      returns: keyCreatedSchema,
    }),
    (request, reply) =>
      createOnce(bus, request, async (id) => {
        // Derive the secret from the Idempotency-Key, so that a repeated request gets the same one. Secrets are not stored.
        const header = request.headers['idempotency-key'];
        const seed = header && bus.link.secretFor(`key ${id} ${header}`);
        const terms = request.body ?? keyRequestSchema.parse({});
        const [key, secret] = valueOrThrow(await keys.mint(terms, 'operator', seed));
        reply.header('cache-control', 'no-store');
        return { ...viewOf(key), key: secret };
      }),
  );

  server.get(
    '/api/keys',
    route({
      summary: 'All keys, newest first, with what they have spent',
      querystring: optionalPagingSchema,
      returns: z.array(keySchema),
    }),
    async ({ query }, reply) => {
      const page = sliceOf(reply, query, await keys.all(), ({ id }) => id);
      return Promise.all(page.map(async (key) => viewOf(await settle(gateway, key))));
    },
  );

  server.delete(
    '/api/keys/:id',
    route({
      summary: 'Revoke a key, and cancel its missions and matches',
      params: z.object({ id: keyIdSchema }),
      returns: keySchema,
    }),
    async ({ params }) => viewOf(valueOrThrow(await revoke(gateway, params.id))),
  );
}
