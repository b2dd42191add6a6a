import { z } from 'zod';
import { DEFAULT_MISSION_ID, matchIdSchema } from '#contracts';

export const matchParamsSchema = z.object({ id: matchIdSchema });

export const missionRefSchema = z
  .string()
  .transform((id) => (id === 'default' ? DEFAULT_MISSION_ID : id))
  .pipe(z.uuid('a mission id is a UUID, or "default"').toLowerCase())
  .describe('A mission\'s id, or "default".');

export const missionParamsSchema = z.object({ id: missionRefSchema });
