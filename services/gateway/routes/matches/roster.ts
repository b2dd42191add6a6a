import { z } from 'zod';
import {
  agentIdSchema,
  configProblemsOf,
  configProblemsSchema,
  optionalPagingSchema,
  ROSTER_BUCKET,
  rosterEntrySchema,
  rosterOf,
} from '#contracts';
import { Bucket } from '#kit';
import { isOperator } from '../../access/credentials.ts';
import type { Gateway, Server } from '../../gateway.ts';
import { sliceOf } from '../../http/paging.ts';
import { route } from '../../http/route.ts';

export function rosterRoutes(server: Server, { bus, config }: Gateway): void {
  const announcements = new Bucket(bus, ROSTER_BUCKET);

  server.get(
    '/api/agents',
    route({
      summary: 'The agents that can play now',
      querystring: optionalPagingSchema,
      returns: z.array(agentIdSchema),
      open: true,
    }),
    async ({ query }, reply) => {
      const ids = rosterOf(await announcements.values()).flatMap((agent) =>
        agent.available ? agent.id : [],
      );
      return sliceOf(reply, query, ids, (id) => id);
    },
  );

  server.get(
    '/api/roster',
    route({
      summary: 'Every known agent, and why it cannot play',
      querystring: optionalPagingSchema,
      returns: z.array(rosterEntrySchema),
      open: true,
    }),
    async ({ query }, reply) => sliceOf(reply, query, rosterOf(await announcements.values()), ({ id }) => id),
  );

  server.get(
    '/api/roster/problems',
    route({ summary: 'What is wrong with the agents file', returns: configProblemsSchema, open: true }),
    async (request) => {
      const problems = configProblemsOf(await announcements.values());
      return isOperator(request, config.AGORA_TOKEN)
        ? problems
        : problems.map(() => 'Sign in to see what is wrong.');
    },
  );
}
