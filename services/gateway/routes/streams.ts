import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { hasMissionEnded, READ_MISSION } from '#contracts';
import { commaListSchema } from '#kit';
import { isOperator, keySecretOf } from '../access/credentials.ts';
import { notOperator, OPEN } from '../access/guard.ts';
import { identifyKey } from '../access/key.ts';
import type { Gateway, Server } from '../gateway.ts';
import { matchParamsSchema, missionParamsSchema, missionRefSchema } from '../http/params.ts';
import { askOrThrow, httpError, valueOrThrow } from '../http/problems.ts';
import { checkOwner } from '../keys/missions.ts';

import { EventStreams } from '../streams/event-stream.ts';
import { MatchFeeds } from '../streams/match-feed.ts';
import { changeFrameOf, missionFrameOf, sendMission, watchMissions } from '../streams/mission-feed.ts';
import { matchChangeFeeds, tournamentFeeds } from '../streams/shared-feeds.ts';
import { watchViewers } from '../telemetry.ts';

const MAX_TOPICS = 50;
const TOPIC_RULE = 'a topic is "matches", "match:<id>", "tournament:<id>", "missions" or "mission:<id>"';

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
      ['matches', 'missions'].includes(topic) ||
      missionRefSchema.safeParse(idIn(topic, 'mission')).success ||
      z.uuid().safeParse(idIn(topic, 'match') ?? idIn(topic, 'tournament')).success,
    TOPIC_RULE,
  );
const TOPICS_RULE = `give 1 to ${MAX_TOPICS} topics, apart by commas; ${TOPIC_RULE}`;
const topicsSchema = z
  .string(TOPICS_RULE)
  .pipe(commaListSchema)
  .pipe(z.array(topicSchema).min(1, TOPICS_RULE).max(MAX_TOPICS, TOPICS_RULE));

const options = { config: OPEN, exposeHeadRoute: false };

export function streamRoutes(server: Server, gateway: Gateway): void {
  const { bus, matches } = gateway;
  const feeds = new MatchFeeds(matches);
  const streams = new EventStreams(gateway.signal);
  watchViewers(gateway.bus.metrics, streams);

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
      const stream = streams.open(reply);
      const feed = await feeds.open(request.params.id, stream.signal);
      // A browser's EventSource reconnects after a normal close, but stops after a 204.
      if (feed.hasEnded && !feed.hasFramesAfter(position)) return reply.code(204).send();
      stream.begin();
      feed.watch(position, stream.signal, (batch) => {
        stream.send(batch.bytes());
        if (feed.hasEnded) stream.end();
      });
      return reply;
    },
  );

  server.get(
    '/api/missions/:id/stream',
    {
      exposeHeadRoute: false,
      schema: {
        summary: "A mission's events from its first, as SSE",
        params: missionParamsSchema,
        querystring: afterSchema,
      },
    },
    async (request, reply) => {
      const missionId = request.params.id;
      const [afterSeq = 0] = resumePositions(request, 1);
      const { status, lastSeq } = await askOrThrow(bus, READ_MISSION, { missionId });
      if (hasMissionEnded(status) && afterSeq >= lastSeq) return reply.code(204).send();
      const stream = streams.open(reply);
      stream.begin();
      void sendMission(bus, stream, { missionId, afterSeq }, missionFrameOf).then(() => stream.end());
      return reply;
    },
  );

  topicsRoute(server, gateway, streams, feeds);
}

function topicsRoute(server: Server, gateway: Gateway, streams: EventStreams, feeds: MatchFeeds): void {
  const { bus, readTournament } = gateway;
  const watchMatchChanges = matchChangeFeeds(gateway);
  const watchTournament = tournamentFeeds(gateway);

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
      const missionIds = topics
        .flatMap((topic) => idIn(topic, 'mission') ?? [])
        .map((id) => missionRefSchema.parse(id));
      if (topics.includes('missions')) await guardMissions(gateway, request, 'all');
      else if (missionIds.length > 0) await guardMissions(gateway, request, missionIds);
      // An event's id holds a position for every topic, so that one id resumes them all.
      const positions = resumePositions(request, topics.length);
      const withId = (text: string): string => `id: ${positions.join('-')}\n${text}`;
      const stream = streams.open(reply);
      const tournamentIds = topics.flatMap((topic) => idIn(topic, 'tournament') ?? []);
      // Check that the tournaments exist before the stream begins, while a 404 can still be sent.
      await Promise.all(tournamentIds.map((id) => readTournament(id)));
      const missions = await Promise.all(
        missionIds.map((missionId) => askOrThrow(bus, READ_MISSION, { missionId })),
      );
      const matchIds = topics.map((topic) => idIn(topic, 'match'));
      const opened = await Promise.all(
        matchIds.map((id) => (id === null ? null : feeds.open(id, stream.signal))),
      );
      stream.begin();
      const send = (text: string): void => stream.send(withId(text));
      for (const id of tournamentIds) watchTournament(id, stream.signal, send);
      if (topics.includes('matches')) watchMatchChanges('*', stream.signal, send);
      if (topics.includes('missions')) watchMissions(bus, stream.signal, send);
      for (const { missionId, lastSeq } of missions) {
        // Start with the mission's latest event, so that the page refetches and misses no earlier change.
        const from = { missionId, afterSeq: Math.max(0, lastSeq - 1) };
        void sendMission(bus, stream, from, (event) => withId(changeFrameOf(event)));
      }
      for (const [index, feed] of opened.entries()) {
        if (!feed || stream.signal.aborted) continue;
        feed.watch(positions[index] ?? 0, stream.signal, (batch) => {
          const last = batch.frames.at(-1);
          if (!last) return;
          positions[index] = last.position;
          stream.send(
            batch.bytes(positions.map((position, at) => (at === index ? '*' : position)).join('-')),
          );
        });
        // Send one match's past events at a time, so that megabytes are not buffered for a viewer that reads nothing.
        await stream.drained();
      }
      return reply;
    },
  );
}

/** The operator may follow all missions. A key may follow only its own, and must list their ids. */
async function guardMissions(
  gateway: Gateway,
  request: FastifyRequest,
  ids: string[] | 'all',
): Promise<void> {
  if (isOperator(request, gateway.config.AGORA_TOKEN)) return;
  const secret = keySecretOf(request);
  if (secret === undefined) throw notOperator(request);
  const key = await identifyKey(gateway, secret, ids === 'all' ? null : 'missions');
  for (const id of ids) valueOrThrow(await checkOwner(gateway, key, id));
}

function idIn(topic: string, kind: string): string | null {
  return topic.startsWith(`${kind}:`) ? topic.slice(kind.length + 1) : null;
}

/** The viewer's last position in each topic. Last-Event-ID wins over `after`, since a reconnect sends a stale `after`. */
function resumePositions(
  request: FastifyRequest<{ Querystring: z.infer<typeof afterSchema> }>,
  count: number,
): number[] {
  const id = String(request.headers['last-event-id'] || request.query.after || '');
  if (id === '') return new Array<number>(count).fill(0);
  const parts = id.split('-');
  if (parts.length === count && parts.every((part) => /^\d{1,9}$/.test(part))) return parts.map(Number);
  throw httpError(400, 'Last-Event-ID or after: that is not the id of an event of this stream.');
}
