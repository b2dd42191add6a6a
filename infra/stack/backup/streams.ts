import { z } from 'zod';
import {
  BUCKETS,
  LOGS,
  LONG_TEXT_LOG,
  MATCH_LOG,
  MOVE_QUEUE,
  RESULT_LOG,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
} from '#contracts';
import { type ConsumerPosition, consumerPositionSchema } from '../../kit/nats/backup/consumer-positions.ts';
import { type StreamCopier, snapshotHeadSchema } from '../../kit/nats/backup/stream-copier.ts';
import { SETTINGS_BUCKET } from '../../kit/nats/streams.ts';
import type { Section } from './archive.ts';

/** Entries that expire sooner only say who is alive. */
const MIN_KEPT_TTL_MS = 60_000;
const MAX_CUT_TRIES = 10_000;

/**
 * The busiest comes first, so that the least is captured behind the cut. Long texts are not cut: each is stored
 * before its move, so a snapshot taken after the cut has all that are needed.
 */
export const ARENA_LOGS = [MATCH_LOG, TOURNAMENT_LOG, RESULT_LOG, UNUSED_CALL_LOG, LONG_TEXT_LOG].map(
  ({ stream }) => stream,
);
export const OTHER_LOGS = LOGS.map(({ stream }) => stream).filter((stream) => !ARENA_LOGS.includes(stream));
export const KEPT_BUCKETS = [
  ...BUCKETS.filter(
    ({ isInMemory, ttlMs }) => !isInMemory && (ttlMs === 0 || ttlMs >= MIN_KEPT_TTL_MS),
  ).filter(({ isLeftOutOfBackups }) => !isLeftOutOfBackups),
  { name: SETTINGS_BUCKET },
].map(({ name }) => `KV_${name}`);
export const KEPT_STREAMS = [...ARENA_LOGS, ...OTHER_LOGS, ...KEPT_BUCKETS];
export const ALL_STREAMS = [
  ...new Set([...KEPT_STREAMS, ...BUCKETS.map(({ name }) => `KV_${name}`), MOVE_QUEUE.stream]),
];

export const streamAboutSchema = snapshotHeadSchema.extend({
  kind: z.literal('stream'),
  /** What lies behind this sequence was stored after the cut, and is left out of a restore. */
  cut_seq: z.int().nullable(),
  consumers: z.array(consumerPositionSchema),
});
type StreamAbout = z.infer<typeof streamAboutSchema>;

/** Each stream that exists, as it was before anything was captured. */
export type Marks = Map<string, { firstSeq: number; consumers: ConsumerPosition[] }>;

export async function markStreams(nats: StreamCopier): Promise<Marks> {
  const marks: Marks = new Map();
  for (const stream of KEPT_STREAMS) {
    const found = await nats.describe(stream);
    if (found) marks.set(stream, { firstSeq: found.firstSeq, consumers: await nats.positions(stream) });
  }
  return marks;
}

/**
 * Sequences at which the arena's logs agree. Tournaments begin matches and count them, so neither log may be
 * ahead of the other: MATCHES is read while TOURNAMENTS stands still. The other two only follow MATCHES.
 */
export async function findCut(nats: StreamCopier): Promise<Map<string, number>> {
  const end = async ({ stream }: { stream: string }): Promise<[string, number]> => [
    stream,
    (await nats.describe(stream))?.lastSeq ?? 0,
  ];
  let before = await end(TOURNAMENT_LOG);
  const followers = [await end(RESULT_LOG), await end(UNUSED_CALL_LOG)];
  for (let tries = 0; tries < MAX_CUT_TRIES; tries++) {
    const [matches, after] = [await end(MATCH_LOG), await end(TOURNAMENT_LOG)];
    if (before[1] === after[1]) return new Map([...followers, matches, after]);
    before = after;
  }
  throw new Error('Tournaments are moving too fast to be captured. Pause one, and try again.');
}

export async function* captureStreams(
  nats: StreamCopier,
  streams: readonly string[],
  marks: Marks,
  cut?: Map<string, number>,
): AsyncGenerator<Section<StreamAbout>> {
  for (const stream of streams) {
    const mark = marks.get(stream);
    if (!mark) continue;
    const { head, chunks } = await nats.snapshot(stream);
    const { consumers } = mark;
    const about = { kind: 'stream', ...head, cut_seq: cut?.get(stream) ?? null, consumers } as const;
    yield { path: `nats/${stream}`, about, chunks };
    if (cut) await checkNotPurged(nats, stream, mark);
  }
}

/** What history both stored and purged since the marks were taken is in neither its capture nor the log's. */
async function checkNotPurged(
  nats: StreamCopier,
  stream: string,
  { firstSeq, consumers }: NonNullable<ReturnType<Marks['get']>>,
): Promise<void> {
  const purgedSeq = ((await nats.describe(stream))?.firstSeq ?? 0) - 1;
  const storedSeq = consumers.find(({ config }) => config.durable_name.startsWith('history_'))?.seq ?? 0;
  if (purgedSeq > Math.max(storedSeq, firstSeq - 1)) {
    throw new Error(`${stream} was purged during the backup, while history was catching up. Try again.`);
  }
}

export async function loadStream(
  nats: StreamCopier,
  { about, chunks }: Section<StreamAbout>,
  replicas: number,
): Promise<void> {
  const stream = about.config.name;
  await nats.restore(about, chunks, replicas);
  if (about.cut_seq !== null) await nats.cutBehind(stream, about.cut_seq);
  for (const place of about.consumers) await nats.restorePosition(stream, place);
}
