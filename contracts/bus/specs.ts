/** The types that declare what travels over NATS: requests, channels, logs, buckets and queues. infra/kit runs them. */
import type { z } from 'zod';
import type { ServiceName } from './services.ts';

/** A request that any replica of a service may answer. */
export interface RequestSpec<Input, Output> {
  service: ServiceName;
  name: string;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  /** How long a caller waits for the reply. The default is 5 s. */
  timeoutMs?: number;
}

export function request<Input, Output>(
  service: ServiceName,
  name: string,
  input: z.ZodType<Input>,
  output: z.ZodType<Output>,
): RequestSpec<Input, Output> {
  return { service, name, input, output };
}

/** Best-effort notifications on plain NATS subjects. Every current listener gets them, and nothing is stored. */
export interface ChannelSpec<Value> {
  name: string;
  schema: z.ZodType<Value>;
}

/** A durable event log: a JetStream stream with one subject for each entity, such as a match. */
export interface LogSpec<Event> {
  stream: string;
  /** An event's subject is `<prefix>.<entity id>`. */
  prefix: string;
  schema: z.ZodType<Event>;
  description: string;
  /** Ids may contain dots, so that a group of them can be read with a wildcard, such as `<exam>.*`. */
  hasNestedIds?: boolean;
  /** No durable consumer reads the log, so its listeners send unreadable messages to the dead-letter queue. */
  hasNoConsumer?: boolean;
  /** Outside programs cannot read this log, although its subjects begin with `agora.v1` as the public logs' do. */
  isClosed?: boolean;
  /** The age at which events are deleted. Leave it unset if appends are conditional: they need an entity's last event. */
  maxAgeMs?: number;
  maxEvents?: number;
  /** For how long `EventLog.publish` drops an event whose `onceAs` it has already seen. */
  dedupeMs?: number;
}

/** A key-value bucket. */
export interface BucketSpec<Value> {
  name: string;
  /** How long an entry lasts after its last write, or 0 for entries that never expire. */
  ttlMs: number;
  /** Writes skip the disk, so a restart of NATS loses the entries. */
  isInMemory?: boolean;
  /** Set for secrets and sessions, which a backup must neither reveal nor restore. */
  isLeftOutOfBackups?: boolean;
  schema: z.ZodType<Value>;
}

/** In-memory work queues in one stream, one queue for each target. A job's subject is `<prefix>.<queue>.<key>`. */
export interface QueueSpec<Job, Target> {
  stream: string;
  prefix: string;
  schema: z.ZodType<Job>;
  description: string;
  /** The service that takes the jobs. */
  worker: ServiceName;
  /** The name of a target's queue. It must be a single token of a NATS subject, so it has no dots. */
  queueOf(target: Target): string;
  /** A job's key. A queue refuses a job while another with the same key is waiting or running. */
  keyOf(job: Job): string;
}

/** An entity's events, numbered from 1, which a service keeps in its database and also publishes to a log. */
export interface FeedSpec<Event, Query> {
  log: LogSpec<Event>;
  read: RequestSpec<Query, { events: Event[]; lastSeq: number; hasEnded: boolean }>;
  queryOf(id: string, afterSeq: number): Query;
  seqOf(event: Event): number;
  /** Whether the entity has ended with this event, as a mission does when it completes. */
  isEnding(event: Event): boolean;
}

/** Files that a service stores as base64 chunks, each named by its hash. `Scope` identifies their owner. */
export interface FileStoreSpec<Scope> {
  chunkBytes: number;
  put: RequestSpec<Scope & { data: string }, string>;
  read: RequestSpec<Scope & { hash: string }, string>;
  scopeOf(ownerId: string): Scope;
}
