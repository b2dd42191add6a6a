import { z } from 'zod';
import { serviceConfigSchema, wholeNumber } from '#kit';

const MONGODB_URL_RULE =
  'must look like mongodb://user:password@host:27017/agora (`agora up` sets it for you)';

export const coordinatorConfigSchema = serviceConfigSchema.extend({
  MONGODB_URL: z
    .string(MONGODB_URL_RULE)
    .regex(/^mongodb(\+srv)?:\/\//, MONGODB_URL_RULE)
    .describe('A MongoDB replica set. Without it, `agora up` starts one.'),
  AGORA_MAX_MISSIONS: wholeNumber(1, 100_000).default(1000).describe('Running and paused missions.'),
  AGORA_SQUAD_LEASE_MS: wholeNumber(500, 3_600_000)
    .default(9000)
    .describe("How long after its runner's last sign of life an agent goes to another runner."),
  AGORA_WORKER_LEASE_MS: wholeNumber(500, 86_400_000)
    .default(300_000)
    .describe('How long an outside worker, which may think for minutes, keeps its lease after a call.'),
});
export type CoordinatorConfig = z.infer<typeof coordinatorConfigSchema>;
