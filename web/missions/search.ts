import { z } from 'zod';
import { MAX_TITLE_CHARS, pagingSchema } from '#contracts';
import { lenient } from '../search.ts';

export const missionsSearchSchema = z.object({ cursor: lenient(pagingSchema.shape.cursor) });

export const missionSearchSchema = z.object({
  tab: lenient(z.enum(['tasks', 'mail', 'files'])),
  agent: lenient(z.uuid()),
  show: lenient(z.literal('checkpoints')),
  task: lenient(z.uuid()),
  thread: lenient(z.string().min(1).max(MAX_TITLE_CHARS)),
});
export type MissionSearch = z.infer<typeof missionSearchSchema>;
