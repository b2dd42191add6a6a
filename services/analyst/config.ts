import { availableParallelism } from 'node:os';
import type { z } from 'zod';
import { serviceConfigSchema, wholeNumber } from '#kit';

/** The default number of solver threads. It leaves one core for other services, and is at most 4 to limit memory use. */
const DEFAULT_THREADS = Math.min(4, Math.max(1, availableParallelism() - 1));

export const analystConfigSchema = serviceConfigSchema.extend({
  AGORA_ANALYST_THREADS: wholeNumber(1, 64).default(DEFAULT_THREADS).meta({
    description: 'Solver threads, of about 150 MB each.',
    defaultText: 'one less than the cores, from 1 to 4',
  }),
});
export type AnalystConfig = z.infer<typeof analystConfigSchema>;
