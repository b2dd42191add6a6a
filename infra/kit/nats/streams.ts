/** Creates the streams and buckets that contracts declares. Whichever service connects first adds the missing ones. */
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
/** NATS deletes jobs at this age, to clear queues that no worker serves. A job that is still needed is issued again. */
const MAX_JOB_AGE_MS = 24 * 3_600_000;

/**
 * The prefix under which a log republishes each stored event. Listeners use it because the event's own subject also
 * carries appends that were refused. nats.conf maps it to the public name for outside programs.
 */
export function storedPrefix({ prefix, isClosed }: LogSpec<unknown>): string {
  return isClosed ? `stored.closed.${prefix}` : `stored.${prefix}`;
}

function logStream(log: LogSpec<unknown>): Partial<StreamConfig> & { name: string } {
  const [ids, sameIds] = log.hasNestedIds ? ['>', '>'] : ['*', '{{wildcard(1)}}'];
  return {
    name: log.stream,
    description: log.description,
    subjects: [`${log.prefix}.${ids}`],
    storage: StorageType.File,
    // No size limit, and usually no age limit: either could delete an event that a conditional append still needs.
    retention: RetentionPolicy.Limits,
    max_age: nanos(log.maxAgeMs ?? 0),
    ...(log.maxEvents && { max_msgs: log.maxEvents }),
    ...(log.dedupeMs && { duplicate_window: nanos(log.dedupeMs) }),
    republish: { src: `${log.prefix}.${ids}`, dest: `${storedPrefix(log)}.${sameIds}` },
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
    // These three make the stream refuse a duplicate of a job that is waiting or running.
    max_msgs_per_subject: 1,
    discard: DiscardPolicy.New,
    discard_new_per_subject: true,
  };
}

/** A single server would accept a number of replicas and silently ignore it, so refuse that here. */
export function checkReplicas(nats: NatsConnection, replicas: number): void {
  if (replicas === 1 || nats.info?.cluster) return;
  throw new ConfigError(
    `AGORA_STREAM_REPLICAS is ${replicas}, but this NATS is a single server. Unset it, or set NATS_URL to a cluster (docs/guides/run-a-nats-cluster.md).`,
  );
}

/**
 * Creates the missing streams and buckets, and gives each `wanted` replicas. Without `wanted`, existing ones stay as
 * they are and a new one gets as many as the first log, so a service without the setting never removes a replica.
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

export interface Secrets {
  /**
   * The suffix of our consumers' names. Permissions cannot protect a known name, because an outside program could
   * point its own push consumer at our consumer's pull subject.
   */
  consumers: string;
  services: string;
}

/** Reads the secrets that all services share from NATS, and creates any that is missing. */
export async function ensureSecrets(jetstream: JetStreamClient): Promise<Secrets> {
  return {
    consumers: await ensureSecret(jetstream, SETTINGS_BUCKET, CONSUMER_SECRET),
    services: await ensureSecret(jetstream, SERVICE_SECRET_BUCKET.name, 'v1.secret'),
  };
}

async function ensureSecret(jetstream: JetStreamClient, bucket: string, key: string): Promise<string> {
  // With `bindOnly`, reads go to the bucket's leader and never to a replica that lags.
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
