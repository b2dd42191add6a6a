import { z } from 'zod';
import { serviceConfigSchema, wholeNumber } from '#kit';

const MONGODB_URL_RULE =
  'must look like mongodb://user:password@host:27017/agora (`agora up` sets it for you)';

export const coordinatorConfigSchema = serviceConfigSchema.extend({
  MONGODB_URL: z.string(MONGODB_URL_RULE).regex(/^mongodb(\+srv)?:\/\//, MONGODB_URL_RULE),
  AGORA_MAX_MISSIONS: wholeNumber(1, 100_000).default(1000),
  AGORA_SQUAD_LEASE_MS: wholeNumber(500, 3_600_000).default(9000),
  /** An outside worker may think for minutes between two calls. */
  AGORA_WORKER_LEASE_MS: wholeNumber(500, 86_400_000).default(300_000),
});
export type CoordinatorConfig = z.infer<typeof coordinatorConfigSchema>;
