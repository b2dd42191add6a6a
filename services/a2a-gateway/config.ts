import { z } from 'zod';
import { allowListSchema, backendConfigSchema, serviceConfigSchema, wholeNumber } from '#kit';

const DATABASE_URL_RULE =
  'must look like postgres://user:password@host:5432/database (`agora up` sets it for you)';
const databaseUrlSchema = z.string(DATABASE_URL_RULE).regex(/^postgres(ql)?:\/\//, DATABASE_URL_RULE);

export const coreConfigSchema = serviceConfigSchema.extend({
  ...backendConfigSchema.shape,
  DATABASE_URL: databaseUrlSchema.describe(
    "History's database. That of A2A is made beside it, as `<name>_a2a`.",
  ),
  AGORA_A2A_DATABASE_URL: databaseUrlSchema.optional().describe('An existing database to use instead.'),
  AGORA_RETENTION_DAYS: wholeNumber(2, 36_500)
    .default(7)
    .describe('How long finished tasks are kept, up to 10,000 for each caller.'),
  AGORA_A2A_MAX_OPEN_TASKS: wholeNumber(1, 10_000).default(200).describe("A caller's unfinished tasks."),
  AGORA_A2A_MAX_OPEN_REQUESTS: wholeNumber(1, 100_000)
    .default(500)
    .describe("A caller's open streams and waiting sends, on each replica."),
  AGORA_A2A_LEASE_MS: wholeNumber(500, 600_000)
    .default(6000)
    .describe('How long a silent replica keeps its tasks.'),
  AGORA_A2A_HEARTBEAT_MS: wholeNumber(50, 600_000)
    .default(15_000)
    .describe("The time between a stream's heartbeats."),
  AGORA_WEBHOOK_ALLOW: allowListSchema
    .default([])
    .describe('Private hosts, addresses and ranges that webhooks may reach, with commas.'),
  AGORA_WEBHOOK_RETRY_MS: wholeNumber(10, 60_000)
    .default(1000)
    .describe("The wait before a webhook's first retry. Each later one is twice as long."),
});
export type CoreConfig = z.infer<typeof coreConfigSchema>;
