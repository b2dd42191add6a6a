import { z } from 'zod';
import {
  agentIdSchema,
  configProblemsOf,
  configProblemsSchema,
  ROSTER_BUCKET,
  rosterEntrySchema,
  rosterOf,
} from '#contracts';
import { Bucket } from '#kit';
import { OPEN } from '../access/guard.ts';
import { isOperator } from '../access/operator.ts';
import type { Gateway, Server } from '../gateway.ts';
import { problemResponse } from '../problems.ts';

export function rosterRoutes(server: Server, { bus, config }: Gateway): void {
  const announcements = new Bucket(bus, ROSTER_BUCKET);

  server.get(
    '/api/agents',
    {
      config: OPEN,
      schema: {
        summary: 'The agents that can play now',
        response: { 200: z.array(agentIdSchema), ...problemResponse },
      },
    },
    async () => rosterOf(await announcements.values()).flatMap((agent) => (agent.available ? agent.id : [])),
  );

  server.get(
    '/api/roster',
    {
      config: OPEN,
      schema: {
        summary: 'Every known agent, and why it cannot play',
        response: { 200: z.array(rosterEntrySchema), ...problemResponse },
      },
    },
    async () => rosterOf(await announcements.values()),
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
