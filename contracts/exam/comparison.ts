/** Comparisons as the API takes and shows them. A comparison's id is that of its exam or tournament. */
import { z } from 'zod';
import { agentIdSchema } from '../agents/agents.ts';
import { comparisonResultSchema, marginSchema } from '../study/comparison.ts';
import { examRequestSchema } from './exam.ts';
import { examViewSchema } from './view.ts';

export const comparisonRequestSchema = examRequestSchema.extend({
  agents: z.tuple([agentIdSchema, agentIdSchema], 'a comparison takes two agents, A and B'),
  games: z.boolean().optional().describe('Plays pairs of games, instead of asking positions.'),
  pairs: z.int().optional().describe('With `games`, the most pairs that are played.'),
  margin: marginSchema.optional(),
});
export type ComparisonRequest = z.infer<typeof comparisonRequestSchema>;

export const comparisonCreatedSchema = z.object({ comparison_id: z.uuid() });

export const comparisonViewSchema = comparisonResultSchema.extend({
  ...examViewSchema.pick({
    status: true,
    reason: true,
    agents: true,
    seed: true,
    started_at: true,
    ended_at: true,
    voided: true,
    concurrency: true,
    max_cost_usd: true,
    max_calls: true,
    spend: true,
    cost_usd: true,
    waiting: true,
  }).shape,
  id: z.uuid(),
  method: z.enum(['exam', 'games']).describe('Whether `id` is also the id of an exam or of a tournament.'),
  max_pairs: z.int().describe('The positions, or pairs of games, after which it ends undecided.'),
  calls: z.int().describe('How often the two agents were asked. Reused answers are not counted.'),
  crashes: z.tuple([z.int(), z.int()]).describe('How often A, and how often B, crashed.'),
});
export type ComparisonView = z.infer<typeof comparisonViewSchema>;
