import type { z } from 'zod';
import type { ServiceName } from './services.ts';

/** Hints between services, on plain NATS subjects: heard at once by all who listen, and never stored. */
export interface ChannelSpec<Value> {
  name: string;
  schema: z.ZodType<Value>;
}

export interface RequestSpec<Input, Output> {
  service: ServiceName;
  name: string;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  /** How long a caller waits, where the usual 5 s will not do. */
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

export interface LogSpec<Event> {
  stream: string;
  /** An event's subject is this, a dot, and the id of what it is about. */
  prefix: string;
  schema: z.ZodType<Event>;
  description: string;
  /** What the data of every event has, in any release. A message that lacks it is junk. */
  lasting?: z.ZodType;
  /** Only listened to, so its readers are the ones who set junk aside. */
  hasNoConsumer?: boolean;
  /** Kept from the outside login, although its subjects lie among the public ones. */
  isClosed?: boolean;
  /** For a log that nothing is appended behind, or that only repeats what another store holds. */
  maxAgeMs?: number;
  maxEvents?: number;
  /** For how long `publish` knows an event's id again. */
  dedupeMs?: number;
}

export interface BucketSpec<Value> {
  name: string;
  /** 0 for entries that never expire. */
  ttlMs: number;
  /** Spares each write its fsync, for what a restart of NATS may lose. */
  isInMemory?: boolean;
  /** For what a backup must neither reveal nor bring back. */
  isLeftOutOfBackups?: boolean;
  schema: z.ZodType<Value>;
}
