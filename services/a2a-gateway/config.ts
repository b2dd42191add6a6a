import { z } from 'zod';
import {
  allowListSchema,
  backendConfigSchema,
  databaseUrlSchema,
  retentionDaysSchema,
  serviceConfigSchema,
  wholeNumber,
} from '#kit';

export const MAX_WAIT_SECONDS = 120;

const URL_RULE = 'must look like wss://playground.example, with or without /bot';
const waitSchema = wholeNumber(0, MAX_WAIT_SECONDS * 1000);

export const a2aConfigSchema = serviceConfigSchema.extend({
  ...backendConfigSchema.shape,
  DATABASE_URL: databaseUrlSchema.describe(
    "History's database. The A2A database is created on the same server, as `<name>_a2a`.",
  ),
  AGORA_A2A_DATABASE_URL: databaseUrlSchema.optional().describe('An existing database to use instead.'),
  AGORA_RETENTION_DAYS: retentionDaysSchema.describe(
    'How long finished tasks are kept, up to 10,000 for each caller.',
  ),
  AGORA_A2A_MAX_OPEN_TASKS: wholeNumber(1, 10_000).default(200).describe("A caller's unfinished tasks."),
  AGORA_A2A_MAX_OPEN_REQUESTS: wholeNumber(1, 100_000)
    .default(500)
    .describe("A caller's open streams and waiting sends, on each replica."),
  AGORA_A2A_LEASE_MS: wholeNumber(500, 600_000)
    .default(6000)
    .describe("How long before a dead replica's tasks are taken over."),
  AGORA_A2A_HEARTBEAT_MS: wholeNumber(50, 600_000)
    .default(15_000)
    .describe("The time between a stream's heartbeats."),
  AGORA_WEBHOOK_ALLOW: allowListSchema
    .default([])
    .describe('Private hosts, addresses and ranges that webhooks may reach, with commas.'),
  AGORA_WEBHOOK_RETRY_MS: wholeNumber(10, 60_000)
    .default(1000)
    .describe("The wait before a webhook's first retry. Each later one is twice as long."),
  AGORA_PLAYGROUND_URL: z
    .url({ protocol: /^(ws|http)s?$/, error: URL_RULE })
    .optional()
    .describe("Another Playground for callers to join, in place of this stack's own."),
  AGORA_PLAYGROUND_TOKEN: z.string().optional().describe('The token for that Playground.'),
  AGORA_A2A_MAX_SOCKETS: wholeNumber(1, 5000).default(500).describe('Sockets in the rooms, on each replica.'),
  AGORA_A2A_IDLE_MS: wholeNumber(100, 86_400_000)
    .default(600_000)
    .describe('How long an unused context stays in its room.'),
  AGORA_A2A_REPLY_MS: waitSchema
    .default(4000)
    .describe(
      "How long a message to a room waits for a reply. The original Playground's bots take up to 2.5 s.",
    ),
  AGORA_A2A_ANSWER_MS: waitSchema
    .default(20_000)
    .describe('How long a message to one member waits for its answer.'),
});
export type A2aConfig = z.infer<typeof a2aConfigSchema>;
