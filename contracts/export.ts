import { z } from 'zod';
import { historyQuerySchema } from './history.ts';

export const exportQuerySchema = historyQuerySchema.omit({ limit: true, cursor: true }).extend({
  rows: z.enum(['matches', 'turns']).default('matches'),
  format: z.enum(['csv', 'jsonl']).default('csv'),
});
export type ExportQuery = z.infer<typeof exportQuerySchema>;
