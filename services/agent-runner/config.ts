import { z } from 'zod';
import { flagSchema, serviceConfigSchema, wholeNumber } from '#kit';

export const catalogConfigSchema = z.object({
  AGORA_CONFIG: z.string().optional(),
  AGORA_DETECT_CLIS: flagSchema.default(true),
});
export type CatalogConfig = z.infer<typeof catalogConfigSchema>;

export const runnerConfigSchema = serviceConfigSchema.extend({
  ...catalogConfigSchema.shape,
  AGORA_RUNNER_SLOTS: wholeNumber(1, 1024).default(8),
  AGORA_DRAIN_MS: wholeNumber(0, 3_600_000).default(25_000),
});
export type RunnerConfig = z.infer<typeof runnerConfigSchema>;
