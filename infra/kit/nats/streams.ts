/** Everything that Agora keeps in JetStream. Whichever service connects first creates what is missing. */
import { randomBytes } from 'node:crypto';
import {
  DiscardPolicy,
  type JetStreamClient,
  type NatsConnection,
  nanos,
  RetentionPolicy,
  StorageType,
  type StreamConfig,
} from 'nats';
import { BUCKETS, LOGS, type LogSpec, QUEUES, type QueueSpec, SERVICE_SECRET_BUCKET } from '#contracts';
import { ConfigError } from '../config.ts';
import { messageOf } from '../telemetry/logger.ts';
import { isApiError, nullOn, nullOnConflict, STREAM_NOT_FOUND, TOO_FEW_PEERS } from './errors.ts';

export const SETTINGS_BUCKET = 'SETTINGS';
const SETTINGS = { name: SETTINGS_BUCKET, ttlMs: 0, isInMemory: false };
const CONSUMER_SECRET = 'v1.consumer-secret';
const SECRET_BYTES = 12;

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

function queueStream(queue: QueueSpec<unknown, unknown>): Partial<StreamConfig> & { name: string } {
  return {
    name: queue.stream,
    description: queue.description,
    subjects: [`${queue.prefix}.>`],
    storage: StorageType.Memory,
    retention: RetentionPolicy.Workqueue,
    max_msgs: MAX_QUEUED_JOBS,
    max_age: nanos(MAX_JOB_AGE_MS),
    // Together, these make a queued or running job refuse its double.
    max_msgs_per_subject: 1,
    discard: DiscardPolicy.New,
    discard_new_per_subject: true,
  };
}

/** A lone server accepts a change of replicas, and ignores it. */
export function checkReplicas(nats: NatsConnection, replicas: number): void {
  if (replicas === 1 || nats.info?.cluster) return;
  throw new ConfigError(
    `AGORA_STREAM_REPLICAS is ${replicas}, but this NATS is a single server. Unset it, or set NATS_URL to a cluster (docs/guides/run-a-nats-cluster.md).`,
  );
}

/**
 * Without `wanted`, streams keep their replicas and a new one gets as many as the first log has. So a service that
 * lacks the setting, such as a runner on a laptop, takes no copy away. Consumers follow their stream.
 */
export async function declareStreams(nats: NatsConnection, wanted: number | undefined): Promise<void> {
  checkReplicas(nats, wanted ?? 1);
  const { streams } = await nats.jetstreamManager();
  const replicasOf = async (name: string): Promise<number | undefined> =>
    (await nullOn(STREAM_NOT_FOUND, streams.info(name)))?.config.num_replicas;
  const replicas = wanted ?? (await replicasOf(LOGS[0]?.stream ?? '')) ?? 1;
  const declare = async (name: string, create: () => Promise<unknown>): Promise<void> => {
    try {
      const present = await replicasOf(name);
      if (present === undefined) await create();
      else if (wanted && present !== wanted) await streams.update(name, { num_replicas: wanted });
    } catch (error) {
      if (replicas === 1 || !TOO_FEW_PEERS.some((code) => isApiError(error, code))) throw error;
      throw new Error(
        `the cluster cannot keep ${replicas} replicas of ${name} (${messageOf(error)}). Start its other nodes, or lower AGORA_STREAM_REPLICAS.`,
      );
    }
  };
  for (const config of [...LOGS.map(logStream), ...QUEUES.map(queueStream)]) {
    await declare(config.name, () => streams.add({ ...config, num_replicas: replicas }));
  }
  for (const { name, ttlMs, isInMemory } of [...BUCKETS, SETTINGS]) {
    const storage = isInMemory ? StorageType.Memory : StorageType.File;
    const options = { ttl: ttlMs, history: 1, storage, replicas };
    await declare(`KV_${name}`, () => nats.jetstream().views.kv(name, options));
  }
}

/**
 * The secret that ends the name of each of our consumers, made once for a server's data. Permissions could
 * not protect a known name: an outsider can aim a push consumer of their own at its pull subject.
 */
export function ensureConsumerSecret(jetstream: JetStreamClient): Promise<string> {
  return ensureSecret(jetstream, SETTINGS_BUCKET, CONSUMER_SECRET);
}

export function ensureServiceSecret(jetstream: JetStreamClient): Promise<string> {
  return ensureSecret(jetstream, SERVICE_SECRET_BUCKET.name, 'v1.secret');
}

async function ensureSecret(jetstream: JetStreamClient, bucket: string, key: string): Promise<string> {
  // Bound like this, a bucket is read from its leader, and never from a replica that lags.
  const settings = await jetstream.views.kv(bucket, { bindOnly: true });
  const read = async (): Promise<string | undefined> => (await settings.get(key))?.string();
  const stored = await read();
  if (stored) return stored;
  const made = randomBytes(SECRET_BYTES).toString('hex');
  const isFirst = await nullOnConflict(() => settings.put(key, made, { previousSeq: 0 }));
  const secret = isFirst ? made : await read();
  if (!secret) throw new Error(`The bucket ${bucket} has lost ${key}`);
  return secret;
}

export function isOurConsumer(name: string): boolean {
  return new RegExp(`_[0-9a-f]{${SECRET_BYTES * 2}}$`).test(name);
}
