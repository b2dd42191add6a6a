/** Everything that Agora keeps in JetStream. Whichever service connects first creates what is missing. */
import { randomBytes } from 'node:crypto';
import {
  DiscardPolicy,
  type JetStreamClient,
  type JetStreamManager,
  nanos,
  RetentionPolicy,
  StorageType,
  type StreamConfig,
} from 'nats';
import { BUCKETS, LOGS, type LogSpec } from '#contracts';
import { isApiError, nullOn, STREAM_NOT_FOUND, WRONG_LAST_SEQUENCE } from './nats-errors.ts';

const CONSUMER_SECRET = 'v1.consumer-secret';

export const JOB_STREAM = 'MOVE_JOBS';
export const JOB_PREFIX = 'agora.private.v1.job';
const MAX_QUEUED_JOBS = 100_000;
/** Clears the jobs of agents that no runner serves any more. One that is still owed is issued again. */
const MAX_JOB_AGE_MS = 24 * 3_600_000;

/**
 * Where a log repeats each event once it is stored. The event's own subject also carries the appends
 * that were refused, so live listeners use this one; nats.conf gives it to outsiders under the public name.
 */
export function storedPrefix({ prefix, isClosed }: LogSpec<unknown>): string {
  return isClosed ? `stored.closed.${prefix}` : `stored.${prefix}`;
}

function logStream(log: LogSpec<unknown>): Partial<StreamConfig> & { name: string } {
  return {
    name: log.stream,
    description: log.description,
    subjects: [`${log.prefix}.*`],
    storage: StorageType.File,
    // No size limit, and as a rule no age: either would delete an event that a match still appends behind.
    retention: RetentionPolicy.Limits,
    max_age: nanos(log.maxAgeMs ?? 0),
    ...(log.maxEvents && { max_msgs: log.maxEvents }),
    ...(log.dedupeMs && { duplicate_window: nanos(log.dedupeMs) }),
    republish: { src: `${log.prefix}.*`, dest: `${storedPrefix(log)}.{{wildcard(1)}}` },
  };
}

const jobStream = {
  name: JOB_STREAM,
  description: 'Moves that are owed. Disposable: the match log is the to-do list.',
  subjects: [`${JOB_PREFIX}.>`],
  storage: StorageType.Memory,
  retention: RetentionPolicy.Workqueue,
  max_msgs: MAX_QUEUED_JOBS,
  max_age: nanos(MAX_JOB_AGE_MS),
  // Together, these make a queued or running job refuse its double.
  max_msgs_per_subject: 1,
  discard: DiscardPolicy.New,
  discard_new_per_subject: true,
};

export async function declareStreams(manager: JetStreamManager, jetstream: JetStreamClient): Promise<void> {
  for (const config of [...LOGS.map(logStream), jobStream]) {
    await manager.streams.info(config.name).catch((error: unknown) => {
      if (!isApiError(error, STREAM_NOT_FOUND)) throw error;
      return manager.streams.add(config);
    });
  }
  for (const { name, ttlMs, isInMemory } of BUCKETS) {
    const storage = isInMemory ? StorageType.Memory : StorageType.File;
    await jetstream.views.kv(name, { ttl: ttlMs, history: 1, storage });
  }
}

/**
 * The secret that ends the name of each of our consumers, made once for a server's data. Permissions could
 * not protect a known name: an outsider can aim a push consumer of their own at its pull subject.
 */
export async function settleConsumerSecret(jetstream: JetStreamClient): Promise<string> {
  const settings = await jetstream.views.kv('SETTINGS', { history: 1 });
  const made = randomBytes(12).toString('hex');
  const isFirst = await nullOn(WRONG_LAST_SEQUENCE, settings.put(CONSUMER_SECRET, made, { previousSeq: 0 }));
  const secret = isFirst ? made : (await settings.get(CONSUMER_SECRET))?.string();
  if (!secret) throw new Error(`The bucket SETTINGS has lost ${CONSUMER_SECRET}`);
  return secret;
}
