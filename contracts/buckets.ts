/** Key-value buckets in NATS. As a rule their entries expire. */
import { z } from 'zod';
import { announcementSchema } from './agents.ts';
import { storedKeySchema } from './keys.ts';
import { FORMER_HOLDERS_BUCKET, MEMBERS_BUCKET } from './rooms.ts';
import { SET_ASIDE_BUCKET } from './set-aside.ts';
import { STORE_LOSSES_BUCKET } from './store-loss.ts';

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

/** One entry a runner, which it renews while it lives. */
export const ROSTER_BUCKET = { name: 'ROSTER', ttlMs: 15_000, schema: announcementSchema };

/** What each Idempotency-Key created. It must expire before the log's retention, which frees a match's id. */
export const IDEMPOTENCY_BUCKET = {
  name: 'IDEMPOTENCY',
  ttlMs: 24 * 3_600_000,
  schema: z.object({ version: z.literal(1), id: z.uuid(), request_hash: z.string() }),
};

/** Who is calling, or waiting to call, an agent with a concurrency limit. */
export const LINES_BUCKET = {
  name: 'LINES',
  ttlMs: 8000,
  schema: z.object({ version: z.literal(1), ticket: z.int().nullable() }),
};

/** Keys by their ids, hashed. A revoked one is kept, so that it stays refused. */
export const KEYS_BUCKET = { name: 'KEYS', ttlMs: 0, schema: storedKeySchema };

/** The dashboard's sign-ins, by the hashes of their ids. Signing out deletes one. */
export const SESSIONS_BUCKET = {
  name: 'SESSIONS',
  ttlMs: 30 * 24 * 3_600_000,
  isLeftOutOfBackups: true,
  schema: z.object({ version: z.literal(1), expires_at: z.number() }),
};

/** The secret with which the services vouch for callers to each other. It is made anew after a restore. */
export const SERVICE_SECRET_BUCKET = {
  name: 'SERVICE_SECRET',
  ttlMs: 0,
  isLeftOutOfBackups: true,
  schema: z.string(),
};

/** How many requests each key, or address, has made in its current window. */
export const RATES_BUCKET = {
  name: 'RATES',
  ttlMs: 3_600_000,
  isInMemory: true,
  schema: z.object({ version: z.literal(1), count: z.int(), ends_at: z.number() }),
};

const a2aMemberSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  description: z.string(),
  roomId: z.string(),
  heardUntil: z
    .string()
    .describe("The time of the last message that it was given, by the Playground's clock."),
  lastMoveId: z.string().nullable().describe('So that a restarted task takes no exit twice.'),
});
export type A2aMember = z.infer<typeof a2aMemberSchema>;

/** Who each A2A context is in the rooms, and where. */
export const A2A_MEMBERS_BUCKET = {
  name: 'A2A_MEMBERS',
  ttlMs: 30 * 24 * 3_600_000,
  schema: a2aMemberSchema,
};

/** Which replica of a2a-gateway holds each caller's sockets. */
export const A2A_HOLDERS_BUCKET = {
  name: 'A2A_HOLDERS',
  ttlMs: 24 * 3_600_000,
  schema: z.object({ version: z.literal(1), replicaId: z.uuid() }),
};

export const BUCKETS: readonly BucketSpec<unknown>[] = [
  ROSTER_BUCKET,
  IDEMPOTENCY_BUCKET,
  LINES_BUCKET,
  KEYS_BUCKET,
  SESSIONS_BUCKET,
  SERVICE_SECRET_BUCKET,
  RATES_BUCKET,
  A2A_MEMBERS_BUCKET,
  A2A_HOLDERS_BUCKET,
  MEMBERS_BUCKET,
  FORMER_HOLDERS_BUCKET,
  SET_ASIDE_BUCKET,
  STORE_LOSSES_BUCKET,
];
