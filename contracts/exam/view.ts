/** Exams as the API shows them. */
import { z } from 'zod';
import { agentIdSchema, configIdSchema } from '../agents/agents.ts';
import { tokensSchema } from '../agents/attempt.ts';
import { spendSchema } from '../agents/spend.ts';
import { levelSchema } from '../game/level.ts';
import { tournamentViewSchema } from '../tournament/view.ts';
import { answerOutcomeSchema } from './answer.ts';
import { examIdSchema, examStateSchema } from './exam.ts';
import { themeSchema } from './position.ts';

export const examScoreSchema = z.object({
  answered: z.int(),
  right: z.int(),
  score: z.number().nullable().describe('0 is chance and 100 is perfect. Null before the first answer.'),
  low: z.number().nullable().describe('With `high`, the 95% interval of the score.'),
  high: z.number().nullable(),
});
export type ExamScore = z.infer<typeof examScoreSchema>;

export const examResultSchema = examScoreSchema.extend({
  agent: agentIdSchema,
  config_id: configIdSchema,
  models: z.array(z.string()).describe('The models that answered.'),
  mixed_models: z
    .boolean()
    .describe(
      'True if several models answered, as when a provider moves an alias. The score then describes none of them.',
    ),
  gap_to_next: z
    .object({ difference: z.number(), low: z.number(), high: z.number() })
    .nullable()
    .describe('Its lead over the next agent, on the positions that both answered, with a 95% interval.'),
  by_level: z.array(examScoreSchema.extend({ level: levelSchema })),
  by_theme: z.array(examScoreSchema.extend({ theme: themeSchema })),
  by_level_and_theme: z.array(examScoreSchema.extend({ level: levelSchema, theme: themeSchema })),
  outcomes: z.record(answerOutcomeSchema, z.int()),
  illegal_rate: z.number().nullable(),
  unreadable_rate: z.number().nullable(),
  token_limit_rate: z
    .number()
    .nullable()
    .describe('The share of replies that were cut off at the token limit.'),
  reused: z.int().describe('The answers that were taken from earlier exams.'),
  calls: z.int().describe('How often this exam asked the agent, calls that were not scored included.'),
  tokens: tokensSchema.nullable().describe('Of the calls that this exam made.'),
  spend: spendSchema.describe('What this exam spent on the agent.'),
  answers_spend: spendSchema.describe('What its scored answers cost, the reused ones included.'),
});
export type ExamResult = z.infer<typeof examResultSchema>;

export const examSummarySchema = examStateSchema
  .pick({
    status: true,
    reason: true,
    bank: true,
    positions: true,
    seed: true,
    fresh: true,
    concurrency: true,
    max_cost_usd: true,
    max_calls: true,
    started_at: true,
    comparison: true,
  })
  .extend({
    ...tournamentViewSchema.pick({
      ended_at: true,
      spend: true,
      cost_usd: true,
      counted_cost_usd: true,
      estimated_total_cost_usd: true,
    }).shape,
    id: examIdSchema,
    agents: z.array(agentIdSchema),
    voided: z.boolean().describe('If so, its answers are no longer reused, and estimates ignore its calls.'),
    answered: z.int().describe("All agents' scored answers."),
    total: z.int(),
  });
export type ExamSummary = z.infer<typeof examSummarySchema>;

export const examViewSchema = examSummarySchema.extend({
  ...tournamentViewSchema.pick({ time_left_ms: true, waiting: true }).shape,
  results: z
    .array(examResultSchema)
    .describe('Best first. They are provisional until the exam has finished.'),
});
export type ExamView = z.infer<typeof examViewSchema>;
