import { z } from 'zod';
import {
  detailOf,
  historyQuerySchema,
  LIST_MATCHES,
  matchDetailSchema,
  matchSummarySchema,
  READ_GRADING,
} from '#contracts';
import { ask } from '#kit';
import { OPEN } from '../access/guard.ts';
import type { Gateway, Server } from '../gateway.ts';
import { linkNextPage } from '../paging.ts';
import { problemResponse, valueOrThrow } from '../problems.ts';
import { matchParamsSchema } from './params.ts';

export function historyRoutes(server: Server, { bus, matches }: Gateway): void {
  server.get(
    '/api/history',
    {
      config: OPEN,
      schema: {
        summary: 'Matches, newest first; the Link header gives the next page',
        querystring: historyQuerySchema,
        response: { 200: z.array(matchSummarySchema), ...problemResponse },
      },
    },
    async ({ query }, reply) => {
      const page = valueOrThrow(await ask(bus, LIST_MATCHES, query));
      linkNextPage(reply, page.next_cursor);
      return page.matches;
    },
  );

  server.get(
    '/api/history/:id',
    {
      schema: {
        summary: 'A match with every prompt and reply',
        params: matchParamsSchema,
        response: { 200: matchDetailSchema, ...problemResponse },
      },
    },
    async ({ params: { id } }) => {
      const [events, unused, grading] = await Promise.all([
        matches.stored(id),
        matches.unusedCalls(id),
        ask(bus, READ_GRADING, { match_id: id }),
      ]);
      return detailOf(events, unused, valueOrThrow(grading));
    },
  );
}
