import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { problem } from '#contracts';
import { commaListSchema } from '#kit';
import { OPEN } from '../access/guard.ts';
import type { Gateway, Server } from '../gateway.ts';
import { ProblemError } from '../problems.ts';
import { ChangesFeed } from '../streams/changes-feed.ts';
import { EventStream } from '../streams/event-stream.ts';
import { MatchFeeds } from '../streams/match-feed.ts';
import { TournamentFeeds } from '../streams/tournament-feed.ts';
import { matchParamsSchema } from './params.ts';

const MAX_TOPICS = 50;
const TOPIC_RULE = 'a topic is "matches", "match:<id>" or "tournament:<id>"';

const afterSchema = z.object({
  after: z
    .string()
    .optional()
    .describe("An event's id, to resume right behind it. Last-Event-ID wins over it."),
});

const topicSchema = z
  .string()
  .toLowerCase()
  .refine(
    (topic) =>
      topic === 'matches' || z.uuid().safeParse(idIn(topic, 'match') ?? idIn(topic, 'tournament')).success,
    TOPIC_RULE,
  );
const TOPICS_RULE = `give 1 to ${MAX_TOPICS} topics, apart by commas; ${TOPIC_RULE}`;
const topicsSchema = z
  .string(TOPICS_RULE)
  .pipe(commaListSchema)
  .pipe(z.array(topicSchema).min(1, TOPICS_RULE).max(MAX_TOPICS, TOPICS_RULE));

export function streamRoutes(server: Server, { matches, tournaments, signal }: Gateway): void {
  const feeds = new MatchFeeds(matches);
  const changes = new ChangesFeed(matches.log);
  const tournamentFeeds = new TournamentFeeds(tournaments);
  const options = { config: OPEN, exposeHeadRoute: false };

  server.get(
    '/api/game/:id/stream',
    {
      ...options,
      schema: {
        summary: "A match's events from its first, as SSE",
        params: matchParamsSchema,
        querystring: afterSchema,
      },
    },
    async (request, reply) => {
      const [position = 0] = resumePositions(request, 1);
      const stream = new EventStream(reply, signal);
      const feed = await feeds.open(request.params.id, stream.signal);
      // An EventSource reconnects for ever after a clean close, but not after a 204.
      if (feed.hasEnded && feed.framesAfter(position).length === 0) return reply.code(204).send();
      stream.begin();
      feed.watch(position, stream.signal, (frames) => {
        stream.send(frames.map((frame) => `id: ${frame.position}\n${frame.text}`).join(''));
        if (feed.hasEnded) stream.end();
      });
      return reply;
    },
  );

  server.get(
    '/api/events',
    {
      ...options,
      schema: {
        summary: 'Several topics on one SSE connection',
        querystring: afterSchema.extend({ topics: topicsSchema }),
      },
    },
    async (request, reply) => {
      const topics = [...new Set(request.query.topics)];
      // An event's id holds a position for every topic, so that one id resumes them all.
      const positions = resumePositions(request, topics.length);
      const withId = (text: string): string => `id: ${positions.join('-')}\n${text}`;
      const stream = new EventStream(reply, signal);
      const tournamentIds = topics.flatMap((topic) => idIn(topic, 'tournament') ?? []);
      // An unknown one is refused while a refusal can still be sent.
      await Promise.all(tournamentIds.map((id) => tournaments.view(id)));
      const matchIds = topics.map((topic) => idIn(topic, 'match'));
      const opened = await Promise.all(
        matchIds.map((id) => (id === null ? null : feeds.open(id, stream.signal))),
      );
      stream.begin();
      for (const id of tournamentIds)
        tournamentFeeds.watch(id, stream.signal, (text) => stream.send(withId(text)));
      if (topics.includes('matches')) changes.watch(stream.signal, (text) => stream.send(withId(text)));
      for (const [place, feed] of opened.entries()) {
        feed?.watch(positions[place] ?? 0, stream.signal, (frames) => {
          for (const frame of frames) {
            positions[place] = frame.position;
            stream.send(withId(frame.text));
          }
        });
      }
      return reply;
    },
  );
}

function idIn(topic: string, kind: string): string | null {
  return topic.startsWith(`${kind}:`) ? topic.slice(kind.length + 1) : null;
}

/** Where the viewer left off in each of its topics. A reconnecting EventSource sends both ids; the header is newer. */
function resumePositions(
  request: FastifyRequest<{ Querystring: z.infer<typeof afterSchema> }>,
  count: number,
): number[] {
  const id = String(request.headers['last-event-id'] || request.query.after || '');
  if (id === '') return new Array<number>(count).fill(0);
  const parts = id.split('-');
  if (parts.length === count && parts.every((part) => /^\d{1,9}$/.test(part))) return parts.map(Number);
  throw new ProblemError(
    problem(400, 'Last-Event-ID or after: that is not the id of an event of this stream.'),
  );
}
