import { z } from 'zod';
import { configIdSchema, type Rating, tournamentIdSchema } from '#contracts';

export const leaderboardSearchSchema = z.object({
  tournament: tournamentIdSchema.optional().catch(undefined),
});

export const agentSearchSchema = z.object({
  config_id: configIdSchema.optional().catch(undefined),
  model: z.string().optional().catch(undefined),
});
export type AgentSearch = z.infer<typeof agentSearchSchema>;

/** What chooses one version on an agent's page. */
export function versionSearchOf({ config_id, model }: Pick<Rating, 'config_id' | 'model'>): AgentSearch {
  return { config_id, model: model ?? undefined };
}
