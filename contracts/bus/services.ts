import { z } from 'zod';

export const serviceNameSchema = z.enum([
  'gateway',
  'game-engine',
  'agent-runner',
  'history',
  'analyst',
  'squad-coordinator',
  'playground',
  'a2a-gateway',
]);
export type ServiceName = z.infer<typeof serviceNameSchema>;
export const SERVICE_NAMES = serviceNameSchema.options;
