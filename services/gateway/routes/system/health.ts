import { z } from 'zod';
import { healthRequest, readinessSchema, type ServiceName } from '#contracts';
import { ask } from '#kit';
import { OPEN } from '../../access/guard.ts';
import type { Gateway, Server } from '../../gateway.ts';

export function healthRoutes(server: Server, { bus, config }: Gateway): void {
  const stateOf = async (service: ServiceName): Promise<[ServiceName, string]> => {
    const answer = await ask(bus, healthRequest(service), null);
    return [service, answer.ok ? (answer.value ?? 'ok') : answer.problem.detail];
  };

  server.get(
    '/healthz',
    {
      config: OPEN,
      schema: {
        summary: 'Whether this gateway is alive',
        response: { 200: z.object({ alive: z.boolean() }) },
      },
    },
    () => ({ alive: true }),
  );

  server.get(
    '/readyz',
    {
      config: OPEN,
      schema: {
        summary: 'Whether every started service answers',
        response: { 200: readinessSchema, 503: readinessSchema },
      },
    },
    async (_request, reply) => {
      const states = await Promise.all(config.AGORA_SERVICES.map(stateOf));
      const ready = states.every(([, state]) => state === 'ok');
      return reply.code(ready ? 200 : 503).send({ ready, services: Object.fromEntries(states) });
    },
  );
}
