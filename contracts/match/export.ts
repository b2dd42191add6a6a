/** Exports of matches as CSV or JSON Lines. History lists the matches in pages, and the gateway makes rows of them. */
import { z } from 'zod';
import { configurationSchema } from '../agents/agents.ts';
import { tokensSchema } from '../agents/attempt.ts';
import { spendSchema } from '../agents/spend.ts';
import { request } from '../bus/specs.ts';
import { gradingSchema } from '../game/analysis.ts';
import { historyQuerySchema, idsSchema, matchSummarySchema } from './history.ts';

export const EXPORT_FORMATS = ['csv', 'jsonl', 'parquet'] as const;

export const exportQuerySchema = historyQuerySchema
  .omit({ limit: true, cursor: true })
  .extend({
    rows: z
      .enum(['matches', 'turns', 'answers', 'positions'])
      .optional()
      .describe('The default is `matches`, or `answers` with `exam`.'),
    format: z.enum(EXPORT_FORMATS).default('csv'),
    exam: idsSchema(z.uuid('an exam id is a UUID').toLowerCase(), 'exams')
      .optional()
      .describe('Chooses answers and positions. Repeat it for several exams.'),
  })
  .superRefine(({ rows, exam, tournament, status }, context) => {
    if (exam && (rows === 'matches' || rows === 'turns'))
      context.addIssue(`an exam has no ${rows}; export its answers or its positions`);
    if ((exam || rows === 'answers') && (tournament || status))
      context.addIssue('tournament and status choose matches, so they do not go with exams or their answers');
  });
export type ExportQuery = z.infer<typeof exportQuerySchema>;

/** What one player used in a match, including calls that played no move. Unknown values are null. */
const sideSchema = z.object({
  configuration: configurationSchema.nullable(),
  models: z.array(z.string()).describe('The models that answered.'),
  spend: spendSchema,
  tokens: tokensSchema.nullable(),
});

const exportedMatchSchema = z.object({
  match: matchSummarySchema,
  grading: gradingSchema.nullable(),
  has_unused_calls: z.boolean(),
  X: sideSchema,
  O: sideSchema,
});
export type ExportedMatch = z.infer<typeof exportedMatchSchema>;

const exportPageRequestSchema = historyQuerySchema.omit({ limit: true });
export type ExportPageRequest = z.infer<typeof exportPageRequestSchema>;

const exportPageSchema = z.object({
  items: z.array(exportedMatchSchema),
  next_cursor: z.string().nullable(),
});
export type ExportPage = z.infer<typeof exportPageSchema>;

/** Matches, newest first, as many as fit in one message. READ_EVENTS gives their prompts and replies. */
export const EXPORT_MATCHES = request('history', 'export', exportPageRequestSchema, exportPageSchema);
