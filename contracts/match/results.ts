/** The events that follow the end of a match. */
import { z } from 'zod';
import { cloudEventSchema } from '../bus/cloud-event.ts';
import { gradingSchema } from '../game/analysis.ts';
import { matchSummarySchema } from './history.ts';
import { matchIdSchema } from './match.ts';

export const resultGradedSchema = cloudEventSchema(
  'agora.result.graded',
  gradingSchema.extend({ match_id: matchIdSchema }),
).describe('Every move of an ended match has been graded against perfect play.');

export const resultRecordedSchema = cloudEventSchema('agora.result.recorded', matchSummarySchema).describe(
  'An ended match is stored whole, and GET /api/history/:id serves it.',
);

export const resultEventSchema = z.discriminatedUnion('type', [resultRecordedSchema, resultGradedSchema]);
export type ResultEvent = z.infer<typeof resultEventSchema>;

export const RESULT_LOG = {
  stream: 'RESULTS',
  prefix: 'agora.v1.result',
  schema: resultEventSchema,
  description: 'Matches, once history has stored them, and once they are graded.',
};
