import type { z } from 'zod';
import { serviceConfigSchema, wholeNumber } from '#kit';

export const engineConfigSchema = serviceConfigSchema.extend({
  /** The maximum is half the number of events that the engine's consumer may leave unacknowledged. */
  AGORA_MAX_MATCHES: wholeNumber(1, 50_000).default(10_000).describe('Unfinished matches.'),
  AGORA_MAX_TOURNAMENTS: wholeNumber(1, 500).default(100).describe('Running and paused tournaments.'),
  AGORA_MAX_EXAMS: wholeNumber(1, 500).default(100).describe('Running and paused exams.'),
  AGORA_STORE_MB: wholeNumber(1, 1e9)
    .optional()
    .describe(
      'The size of the NATS store, if it may not take all that NATS would give it, or NATS does not say.',
    ),
  AGORA_ABANDON_AFTER_MS: wholeNumber(1000, 7 * 24 * 3_600_000)
    .default(3_600_000)
    .describe(
      'How long a match waits for an agent that no runner offers, or a `human` seat for a gateway, before it is cancelled.',
    ),
});
export type EngineConfig = z.infer<typeof engineConfigSchema>;
