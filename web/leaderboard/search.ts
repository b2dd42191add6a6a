import { z } from 'zod';
import { configIdSchema, tournamentIdSchema } from '#contracts';

export const leaderboardSearchSchema = z.object({
  tournament: tournamentIdSchema.optional().catch(undefined),
});

export const agentSearchSchema = z.object({ config_id: configIdSchema.optional().catch(undefined) });
