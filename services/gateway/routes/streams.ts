import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { matchIdSchema, problem } from '#contracts';
import { commaListSchema } from '#kit';
import { OPEN } from '../access/guard.ts';
import type { Gateway, Server } from '../gateway.ts';
import { ProblemError } from '../problems.ts';
import { ChangesFeed } from '../streams/changes-feed.ts';
import { EventStream } from '../streams/event-stream.ts';
import { MatchFeeds } from '../streams/match-feed.ts';
import { matchParamsSchema } from './params.ts';

const MAX_TOPICS = 50;
const MATCH_TOPIC = 'match:';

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
      topic === 'matches' ||
      (topic.startsWith(MATCH_TOPIC) && matchIdSchema.safeParse(topic.slice(MATCH_TOPIC.length)).success),
    'a topic is "matches" or "match:<id>"',
  );
const TOPICS_RULE = `give 1 to ${MAX_TOPICS} topics, apart by commas: "matches" or "match:<id>"`;
const topicsSchema = z
  .string(TOPICS_RULE)
  .pipe(commaListSchema)
  .pipe(z.array(topicSchema).min(1, TOPICS_RULE).max(MAX_TOPICS, TOPICS_RULE));

export function streamRoutes(server: Server, { matches, signal }: Gateway): void {
  const feeds = new MatchFeeds(matches);
  const changes = new ChangesFeed(matches.log);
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
      const opened = await Promise.all(
        topics.map((topic) =>
          topic === 'matches' ? null : feeds.open(topic.slice(MATCH_TOPIC.length), stream.signal),
        ),
      );
      stream.begin();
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
