import { z } from 'zod';
import {
  ANSWER_LOG,
  BUCKETS,
  EXAM_LOG,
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

/** Buckets with a shorter TTL hold only heartbeats and leases, so they are not backed up. */
const MIN_KEPT_TTL_MS = 60_000;
const MAX_CUT_TRIES = 10_000;

/**
 * The arena's logs are restored to one consistent point, the cut (see `findCut`). The busiest log is captured first,
 * so that it grows least after the cut. The log of long texts needs no cut: a text is stored before the move that
 * refers to it.
 */
export const ARENA_LOGS = [
  MATCH_LOG,
  TOURNAMENT_LOG,
  ANSWER_LOG,
  EXAM_LOG,
  RESULT_LOG,
  UNUSED_CALL_LOG,
  LONG_TEXT_LOG,
].map(({ stream }) => stream);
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
  /** Messages after this sequence number were stored after the cut, and a restore leaves them out. */
  cut_seq: z.int().nullable(),
  consumers: z.array(consumerPositionSchema),
});
type Log = { stream: string };
type StreamAbout = z.infer<typeof streamAboutSchema>;

/** Each stream's first sequence number and consumer positions, read before the backup captures anything. */
export type StreamPositions = Map<string, { firstSeq: number; consumers: ConsumerPosition[] }>;

export async function readPositions(nats: StreamCopier): Promise<StreamPositions> {
  const positions: StreamPositions = new Map();
  for (const stream of KEPT_STREAMS) {
    const found = await nats.describe(stream);
    if (found) positions.set(stream, { firstSeq: found.firstSeq, consumers: await nats.positions(stream) });
  }
  return positions;
}

/**
 * Finds the cut: a last sequence number for each arena log, such that the logs are consistent. Tournaments start
 * matches and count their results, so MATCHES is read at a moment when TOURNAMENTS does not change. Exams and their
 * answers are cut in the same way. The logs of results and unused calls are derived from MATCHES, so they may lag.
 */
export async function findCut(nats: StreamCopier): Promise<Map<string, number>> {
  return new Map([
    await endOf(nats, RESULT_LOG),
    await endOf(nats, UNUSED_CALL_LOG),
    ...(await endsAtOnce(nats, TOURNAMENT_LOG, MATCH_LOG)),
    ...(await endsAtOnce(nats, EXAM_LOG, ANSWER_LOG)),
  ]);
}

/** The ends of two logs at one moment. `other` is read while `still` does not change. */
async function endsAtOnce(nats: StreamCopier, still: Log, other: Log): Promise<[string, number][]> {
  let before = await endOf(nats, still);
  for (let tries = 0; tries < MAX_CUT_TRIES; tries++) {
    const [end, after] = [await endOf(nats, other), await endOf(nats, still)];
    if (before[1] === after[1]) return [end, after];
    before = after;
  }
  throw new Error('Tournaments or exams are moving too fast to be captured. Pause one, and try again.');
}

async function endOf(nats: StreamCopier, { stream }: Log): Promise<[string, number]> {
  return [stream, (await nats.describe(stream))?.lastSeq ?? 0];
}

export async function* captureStreams(
  nats: StreamCopier,
  streams: readonly string[],
  positions: StreamPositions,
  cut?: Map<string, number>,
): AsyncGenerator<Section<StreamAbout>> {
  for (const stream of streams) {
    const position = positions.get(stream);
    if (!position) continue;
    const { head, chunks } = await nats.snapshot(stream);
    const { consumers } = position;
    const about = { kind: 'stream', ...head, cut_seq: cut?.get(stream) ?? null, consumers } as const;
    yield { path: `nats/${stream}`, about, chunks };
    if (cut) await checkNotPurged(nats, stream, position);
  }
}

/** Throws if the log was purged of events that history stored after Postgres was captured: the backup lacks them. */
async function checkNotPurged(
  nats: StreamCopier,
  stream: string,
  { firstSeq, consumers }: NonNullable<ReturnType<StreamPositions['get']>>,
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
