import type { z } from 'zod';
import { databaseUrlSchema, retentionDaysSchema, serviceConfigSchema } from '#kit';

export const historyConfigSchema = serviceConfigSchema.extend({
  DATABASE_URL: databaseUrlSchema.describe('A Postgres database. Without it, `agora up` starts a server.'),
  AGORA_RETENTION_DAYS: retentionDaysSchema.describe(
    'How long events stay on NATS. Postgres keeps matches for good.',
  ),
});
export type HistoryConfig = z.infer<typeof historyConfigSchema>;
