import { systemSchema } from '#contracts';
import { exposition } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { route } from '../../http/route.ts';
import { stackMetrics } from '../../system/stack-metrics.ts';
import { readStackStatus } from '../../system/stack-status.ts';

export function systemRoutes(server: Server, gateway: Gateway): void {
  server.get(
    '/api/system',
    route({
      summary: 'Services and their replicas, queues, consumer lag, and what was set aside',
      returns: systemSchema,
    }),
    async () => (await readStackStatus(gateway, false)).system,
  );

  server.get(
    '/metrics',
    { schema: { summary: 'The metrics of every replica of every service, for Prometheus' } },
    async (_request, reply) => {
      const { type, text } = await exposition(stackMetrics(await readStackStatus(gateway, true)));
      return reply.type(type).send(text);
    },
  );
}
