/** Key-value buckets in NATS. Their entries expire. */
import { z } from 'zod';
import { announcementSchema } from './agents.ts';

export interface BucketSpec<Value> {
  name: string;
  ttlMs: number;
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

export const BUCKETS: readonly BucketSpec<unknown>[] = [ROSTER_BUCKET, IDEMPOTENCY_BUCKET, LINES_BUCKET];
