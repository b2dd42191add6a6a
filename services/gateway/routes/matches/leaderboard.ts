import { createHash } from 'node:crypto';
import { z } from 'zod';
import {
  agentProfileSchema,
  leaderboardQuerySchema,
  optionalPagingSchema,
  profileRequestSchema,
  READ_LEADERBOARD,
  READ_PROFILE,
  ratingSchema,
} from '#contracts';
import type { Gateway, Server } from '../../gateway.ts';
import { sliceOf } from '../../http/paging.ts';
import { askOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';

export function leaderboardRoutes(server: Server, { bus }: Gateway): void {
  server.get(
    '/api/leaderboard',
    route({
      summary: 'Ratings with their 95% intervals: group by group, best first',
      querystring: leaderboardQuerySchema.extend(optionalPagingSchema.shape),
      returns: z.array(ratingSchema),
      open: true,
    }),
    async ({ query }, reply) => {
      const ratings = await askOrThrow(bus, READ_LEADERBOARD, {
        tournament: query.tournament,
        anchor: query.anchor,
      });
      return sliceOf(reply, query, ratings, ({ config_id, model }) =>
        createHash('sha256').update(`${config_id} ${model}`).digest('base64url'),
      );
    },
  );

  // Anyone may read the blunders: they come from the public grades of ended matches, and need no solver run.
  server.get(
    '/api/leaderboard/:agent',
    route({
      summary: "An agent's versions, rating, head-to-head results and worst blunders",
      params: profileRequestSchema.pick({ agent: true }),
      querystring: profileRequestSchema.omit({ agent: true }),
      returns: agentProfileSchema,
      open: true,
    }),
    ({ params, query }) => askOrThrow(bus, READ_PROFILE, { ...params, ...query }),
  );
}
