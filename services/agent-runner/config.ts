import { z } from 'zod';
import { flagSchema, serviceConfigSchema, wholeNumber } from '#kit';

/**
 * How long a stopping runner may take to finish its calls: a move's longest time limit, plus a minute to deliver the
 * answer. Compose's `stop_grace_period` must exceed this.
 */
export const DEFAULT_DRAIN_MS = 61 * 60_000;

export const catalogConfigSchema = z.object({
  AGORA_CONFIG: z
    .string()
    .optional()
    .describe('The agents file. Unset, it is `agora.yaml` where the command was typed.'),
  AGORA_DETECT_CLIS: flagSchema
    .default(true)
    .describe('Offers `claude`, `gemini`, `copilot` and `codex` when they are on PATH.'),
});
export type CatalogConfig = z.infer<typeof catalogConfigSchema>;

export const runnerConfigSchema = serviceConfigSchema.extend({
  ...catalogConfigSchema.shape,
  AGORA_RUNNER_SLOTS: wholeNumber(1, 1024).default(8).describe('Agent calls that one runner makes at once.'),
  AGORA_DRAIN_MS: wholeNumber(0, 24 * 3_600_000)
    .default(DEFAULT_DRAIN_MS)
    .describe('How long a stopping runner may take to finish its calls.'),
});
export type RunnerConfig = z.infer<typeof runnerConfigSchema>;
