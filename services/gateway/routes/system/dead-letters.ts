import { z } from 'zod';
import { deadLetterIdSchema, deadLetterSchema } from '#contracts';
import { DeadLetterQueue } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { problemResponse, valueOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';

const params = z.object({ id: deadLetterIdSchema });

export function deadLetterRoutes(server: Server, { bus }: Gateway): void {
  const store = new DeadLetterQueue(bus);

  server.get(
    '/api/system/set-aside',
    route({ summary: 'Every message that was set aside, newest first', returns: z.array(deadLetterSchema) }),
    () => store.list(),
  );

  server.get(
    '/api/system/set-aside/:id/bytes',
    { schema: { summary: 'A message that was set aside, byte for byte', params } },
    async ({ params: { id } }, reply) => {
      const bytes = valueOrThrow(await store.bytesOf(id));
      return reply
        .type('application/octet-stream')
        .header('content-disposition', `attachment; filename="${id}.bin"`)
        .send(bytes);
    },
  );

  server.post(
    '/api/system/set-aside/:id/retry',
    {
      schema: {
        summary: 'Have a message tried again. It leaves the list once it has been handled',
        params,
        response: { 202: deadLetterSchema, ...problemResponse },
      },
    },
    async ({ params: { id } }, reply) => {
      const retrying = valueOrThrow(await store.retry(id));
      return reply.code(202).send(retrying);
    },
  );

  server.delete(
    '/api/system/set-aside/:id',
    route({ summary: 'Drop a message that was set aside, for good', params, returns: deadLetterSchema }),
    async ({ params: { id } }) => valueOrThrow(await store.drop(id)),
  );
}
