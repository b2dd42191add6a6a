/** A loss of data that a service detected at startup, by comparing its database with NATS. */
import { z } from 'zod';
import { serviceNameSchema } from './services.ts';

export const storeLossSchema = z.object({
  version: z.literal(1),
  store: z
    .enum(['nats', 'postgres', 'mongodb'])
    .describe('The store that was empty, or older than the others.'),
  service: serviceNameSchema.describe('The service that noticed.'),
  message: z.string().describe('What was lost, and what was rebuilt or ended.'),
  detected_at: z.iso.datetime(),
  is_recovered: z.boolean().describe('False while a recovery is under way, or was interrupted.'),
});
export type StoreLoss = z.infer<typeof storeLossSchema>;

/** The latest loss of each store, under `<service>.<store>`. */
export const STORE_LOSSES_BUCKET = { name: 'STORE_LOSSES', ttlMs: 0, schema: storeLossSchema };

/**
 * When a mission last changed. MongoDB stores the same time first, so a MongoDB with an earlier time is an older copy.
 * Backups leave the bucket out, because they capture buckets after MongoDB.
 */
export const STORE_MARKS_BUCKET = {
  name: 'STORE_MARKS',
  ttlMs: 0,
  isLeftOutOfBackups: true,
  schema: z.iso.datetime(),
};
