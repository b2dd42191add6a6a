import { z } from 'zod';
import {
  detailOf,
  historyQuerySchema,
  LIST_MATCHES,
  matchDetailQuerySchema,
  matchDetailSchema,
  matchSummarySchema,
  READ_GRADING,
  READ_UNUSED_CALLS,
  type Turn,
} from '#contracts';
import { ask, type Bus } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { linkNextPage } from '../../http/paging.ts';
import { matchParamsSchema } from '../../http/params.ts';
import { askOrThrow, valueOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';
import { withLongTexts } from '../../readers/long-texts.ts';
import { readPages } from '../../readers/read-pages.ts';

/** The most characters of full replies in one match's detail, enough for the largest at every ply. Others stay abridged. */
const MAX_DETAIL_CHARS = 192 * 1024 * 1024;

export function historyRoutes(server: Server, { bus, matches }: Gateway): void {
  server.get(
    '/api/history',
    route({
      summary: 'Matches, newest first; the Link header gives the next page',
      querystring: historyQuerySchema,
      returns: z.array(matchSummarySchema),
      open: true,
    }),
    async ({ query }, reply) => {
      const page = await askOrThrow(bus, LIST_MATCHES, query);
      linkNextPage(reply, page.next_cursor);
      return page.matches;
    },
  );

  server.get(
    '/api/history/:id',
    route({
      summary: 'A match with every prompt, reply and reasoning',
      params: matchParamsSchema,
      querystring: matchDetailQuerySchema,
      returns: matchDetailSchema,
    }),
    async ({ params: { id }, query: { long_texts } }) => {
      const [events, unused, grading] = await Promise.all([
        matches.stored(id),
        readPages(bus, READ_UNUSED_CALLS, id),
        ask(bus, READ_GRADING, { match_id: id }),
      ]);
      const detail = await matches.withMarks(detailOf(events, unused, valueOrThrow(grading)));
      return { ...detail, turns: await expand(bus, detail.turns, long_texts) };
    },
  );
}

async function expand(bus: Bus, turns: readonly Turn[], wanted: string): Promise<Turn[]> {
  const expanded: Turn[] = [];
  let chars = 0;
  for (const turn of turns) {
    const whole = await withLongTexts(
      bus,
      turn,
      ({ id }) => wanted === id || (wanted === 'all' && chars < MAX_DETAIL_CHARS),
    );
    if (turn.attempts.some(({ abridged }) => abridged)) chars += JSON.stringify(whole).length;
    expanded.push(whole);
  }
  return expanded;
}
