import { z } from 'zod';
import { allowListSchema, backendConfigSchema, serviceConfigSchema, wholeNumber } from '#kit';

const DATABASE_URL_RULE =
  'must look like postgres://user:password@host:5432/database (`agora up` sets it for you)';
const databaseUrlSchema = z.string(DATABASE_URL_RULE).regex(/^postgres(ql)?:\/\//, DATABASE_URL_RULE);

export const coreConfigSchema = serviceConfigSchema.extend({
  ...backendConfigSchema.shape,
  /** History's database. Ours is made beside it. */
  DATABASE_URL: databaseUrlSchema,
  AGORA_A2A_DATABASE_URL: databaseUrlSchema.optional(),
  AGORA_RETENTION_DAYS: wholeNumber(2, 36_500).default(7),
  AGORA_A2A_MAX_OPEN_TASKS: wholeNumber(1, 10_000).default(200),
  /** For each caller, on one replica. Streams and waiting sends are what add up. */
  AGORA_A2A_MAX_OPEN_REQUESTS: wholeNumber(1, 100_000).default(500),
  AGORA_A2A_LEASE_MS: wholeNumber(500, 600_000).default(6000),
  AGORA_A2A_HEARTBEAT_MS: wholeNumber(50, 600_000).default(15_000),
  AGORA_WEBHOOK_ALLOW: allowListSchema.default([]),
  /** The wait before a webhook's first retry. Each later one is twice as long. */
  AGORA_WEBHOOK_RETRY_MS: wholeNumber(10, 60_000).default(1000),
});
export type CoreConfig = z.infer<typeof coreConfigSchema>;
