/** The data in an offline report. The gateway writes it into the file, and the file's own script reads it back. */
import { z } from 'zod';
import { configurationSchema } from '../agents/agents.ts';
import { examAnswerSchema } from '../exam/answer.ts';
import { examIdSchema } from '../exam/exam.ts';
import { examViewSchema } from '../exam/view.ts';
import { manifestSchema } from '../manifest/manifest.ts';
import { idsSchema, tournamentIdsSchema } from '../match/history.ts';
import { leaderboardQuerySchema, ratingSchema } from '../ratings/leaderboard.ts';
import { tournamentViewSchema } from '../tournament/view.ts';

export const MAX_REPORT_MATCHES = 10_000;
export const MAX_REPORT_ANSWERS = 20_000;
/** Once a report holds this much of prompts and replies, its remaining matches and answers go without. */
export const MAX_REPORT_TEXT_BYTES = 200_000_000;

export const reportQuerySchema = z.object({
  tournament: tournamentIdsSchema
    .optional()
    .describe('Repeat it to pool the ratings of several tournaments.'),
  exam: idsSchema(examIdSchema, 'exams')
    .optional()
    .describe("An exam's id, or that of a comparison by exam. Repeat it for several."),
  anchor: leaderboardQuerySchema.shape.anchor,
  replies: z
    .stringbool('replies is true or false')
    .default(false)
    .describe("Adds prompts, replies, reasoning, stderr and the agents' private configuration."),
});
export type ReportQuery = z.infer<typeof reportQuerySchema>;

export const reportSummarySchema = z.object({
  created_at: z.iso.datetime(),
  has_replies: z.boolean(),
  tournaments: z.array(tournamentViewSchema),
  ratings: z.array(ratingSchema),
  exams: z.array(examViewSchema),
  /** Each run's manifest, and its agents' public settings by their ids. */
  setups: z.array(
    z.object({ manifest: manifestSchema, settings: z.record(z.string(), configurationSchema) }),
  ),
  /** Which of the report's limits it has reached. */
  limits_reached: z.array(z.enum(['matches', 'answers', 'texts'])),
});
export type ReportSummary = z.infer<typeof reportSummarySchema>;

/** An exam's answer as a page shows it. It has no `attempt` in a report without replies. */
export const shownAnswerSchema = examAnswerSchema.partial({ attempt: true });
export type ShownAnswer = z.infer<typeof shownAnswerSchema>;

/** A report's data is a series of JSON elements. Each has one of these names in its `data-record` attribute. */
export type ReportRecordName = 'report' | 'match' | 'answer';
