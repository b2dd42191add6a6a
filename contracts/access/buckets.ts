/** The buckets in which the gateway keeps keys, sessions and request counts. */
import { z } from 'zod';
import { storedKeySchema } from './keys.ts';

/** The id that each Idempotency-Key created. An entry must expire before its match is purged from the log. */
export const IDEMPOTENCY_BUCKET = {
  name: 'IDEMPOTENCY',
  ttlMs: 24 * 3_600_000,
  schema: z.object({ version: z.literal(1), id: z.uuid(), request_hash: z.string() }),
};

/** API keys by id, with their secrets hashed. A revoked key's entry is kept, so the key stays refused. */
export const KEYS_BUCKET = { name: 'KEYS', ttlMs: 0, schema: storedKeySchema };

/** The dashboard's sign-ins, by the hashes of their ids. Signing out deletes one. */
export const SESSIONS_BUCKET = {
  name: 'SESSIONS',
  ttlMs: 30 * 24 * 3_600_000,
  isLeftOutOfBackups: true,
  schema: z.object({ version: z.literal(1), expires_at: z.number() }),
};

/** The secret that signs callers' identities and the tokens of seats and workers. A restore creates a new one. */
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
