import { z } from 'zod';
import {
  agentCreatedSchema,
  CREATE_SQUAD_AGENT,
  newAgentSchema,
  PARK_AGENT,
  READ_SQUAD_AGENT,
  ROSTER_BUCKET,
  roleOfferSchema,
  rolesOf,
  squadAgentIdSchema,
  squadAgentSchema,
} from '#contracts';
import { Bucket } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { askOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';

const params = z.object({ id: squadAgentIdSchema });
const returns = squadAgentSchema;

const ACTIONS = [
  ['park', 'Stop an agent at a checkpoint'],
  ['resume', 'Let a parked agent go on'],
] as const;

export function squadAgentRoutes(server: Server, { bus }: Gateway): void {
  server.get(
    '/api/squad/roles',
    route({ summary: 'The model for each role, and why it cannot run', returns: z.array(roleOfferSchema) }),
    async () => rolesOf(await new Bucket(bus, ROSTER_BUCKET).values()),
  );

  server.post(
    '/api/squad/agents',
    route({
      summary: 'Register an outside worker, or add an agent for the runners',
      headers: idempotencyHeadersSchema,
      body: newAgentSchema,
      returns: agentCreatedSchema,
    }),
    (request) =>
      createOnce(bus, request, (agentId) =>
        askOrThrow(bus, CREATE_SQUAD_AGENT, { ...request.body, agentId }),
      ),
  );

  server.get('/api/squad/agents/:id', route({ summary: 'An agent of a squad', params, returns }), (request) =>
    askOrThrow(bus, READ_SQUAD_AGENT, { agentId: request.params.id }),
  );

  for (const [action, summary] of ACTIONS) {
    server.post(
      `/api/squad/agents/:id/${action}`,
      route({ summary, params, body: z.strictObject({}).nullish(), returns }),
      (request) => askOrThrow(bus, PARK_AGENT, { agentId: request.params.id, parked: action === 'park' }),
    );
  }
}
