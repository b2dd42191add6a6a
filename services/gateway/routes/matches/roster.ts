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
import { OPEN } from '../../access/guard.ts';
import type { Gateway, Server } from '../../gateway.ts';
import { sliceOf } from '../../http/paging.ts';
import { problemResponse } from '../../http/problems.ts';

export function rosterRoutes(server: Server, { bus, config }: Gateway): void {
  const announcements = new Bucket(bus, ROSTER_BUCKET);

  server.get(
    '/api/agents',
    {
      config: OPEN,
      schema: {
        summary: 'The agents that can play now',
        querystring: optionalPagingSchema,
        response: { 200: z.array(agentIdSchema), ...problemResponse },
      },
    },
    async ({ query }, reply) => {
      const ids = rosterOf(await announcements.values()).flatMap((agent) =>
        agent.available ? agent.id : [],
      );
      return sliceOf(reply, query, ids, (id) => id);
    },
  );

  server.get(
    '/api/roster',
    {
      config: OPEN,
      schema: {
        summary: 'Every known agent, and why it cannot play',
        querystring: optionalPagingSchema,
        response: { 200: z.array(rosterEntrySchema), ...problemResponse },
      },
    },
    async ({ query }, reply) => sliceOf(reply, query, rosterOf(await announcements.values()), ({ id }) => id),
  );

  server.get(
    '/api/roster/problems',
    {
      config: OPEN,
      schema: {
        summary: 'What is wrong with the agents file',
        response: { 200: configProblemsSchema, ...problemResponse },
      },
    },
    async (request) => {
      const problems = configProblemsOf(await announcements.values());
      return isOperator(request, config.AGORA_TOKEN)
        ? problems
        : problems.map(() => 'Sign in to see what is wrong.');
    },
  );
}
