/** Comparisons as the API takes and shows them. A comparison's id is that of its exam or tournament. */
import { z } from 'zod';
import { agentIdSchema } from '../agents/agents.ts';
import { comparisonResultSchema, marginSchema } from '../study/comparison.ts';
import { DEFAULT_COMPARISON_MARGIN, DEFAULT_COMPARISON_PAIRS } from '../study/sequential.ts';
import { countSchema, MAX_PAIRS, tournamentStateSchema } from '../tournament/tournament.ts';
import type { TournamentView } from '../tournament/view.ts';
import { budgetedExamSchema } from './exam.ts';
import { type ExamView, examViewSchema } from './view.ts';

export const comparisonRequestSchema = budgetedExamSchema.extend({
  agents: z.tuple([agentIdSchema, agentIdSchema], 'a comparison takes two agents, A and B'),
  games: z.boolean().optional().describe('Plays pairs of games, instead of asking positions.'),
  pairs: countSchema('pairs', MAX_PAIRS)
    .optional()
    .describe(`With \`games\`, the most pairs that are played. The default is ${DEFAULT_COMPARISON_PAIRS}.`),
  margin: marginSchema
    .optional()
    .describe(`${marginSchema.description} The default is ${DEFAULT_COMPARISON_MARGIN}.`),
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
  elo: tournamentStateSchema.shape.comparison
    .unwrap()
    .shape.elo.optional()
    .describe('With `games`, the difference and its interval in Elo.'),
  max_pairs: z.int().describe('The positions, or pairs of games, after which it ends undecided.'),
  calls: z.int().describe('How often the two agents were asked. Reused answers are not counted.'),
  crashes: z.tuple([z.int(), z.int()]).describe('How often A, and how often B, crashed.'),
});
export type ComparisonView = z.infer<typeof comparisonViewSchema>;

/** The comparison that this exam or tournament is, or null if it is an ordinary one. */
export function comparisonViewOf(run: ExamView | TournamentView): ComparisonView | null {
  if (!run.comparison) return null;
  if (!('results' in run))
    return comparisonViewSchema.parse({ ...run, ...run.comparison, method: 'games', max_pairs: run.pairs });
  const results = run.agents.flatMap((id) => run.results.filter(({ agent }) => agent === id));
  return comparisonViewSchema.parse({
    ...run,
    ...run.comparison,
    method: 'exam',
    max_pairs: run.positions,
    calls: results.reduce((sum, { calls }) => sum + calls, 0),
    crashes: results.map(({ outcomes }) => outcomes.crashed),
  });
}
