/** An exam's request, state and events. Every event carries the whole state, and the answers have their own log. */
import { z } from 'zod';
import { agentIdSchema, moveTimeoutMsSchema } from '../agents/agents.ts';
import { snapshotSchema } from '../agents/snapshot.ts';
import { spendSchema } from '../agents/spend.ts';
import { cloudEventSchema } from '../bus/cloud-event.ts';
import { type Refusal, refuse } from '../bus/problem.ts';
import { comparisonResultSchema } from '../study/comparison.ts';
import { DEFAULT_COMPARISON_PAIRS, sequentialTestSchema } from '../study/sequential.ts';
import { budgetShape } from '../tournament/budget.ts';
import {
  countSchema,
  entrantSchema,
  limitsShape,
  MAX_ENTRANTS,
  resumeRequestSchema,
  tournamentStatusSchema,
} from '../tournament/tournament.ts';
import { bankVersionSchema } from './position.ts';

export const DEFAULT_EXAM_POSITIONS = 200;
export const MAX_EXAM_POSITIONS = 5000;

export const examIdSchema = z.uuid('an exam id is a UUID, as given by POST /api/exams').toLowerCase();

const AGENTS_RULE = `an exam takes 1 to ${MAX_ENTRANTS} agents`;

export const examRequestSchema = resumeRequestSchema.extend({
  agents: z.array(agentIdSchema, AGENTS_RULE).min(1, AGENTS_RULE).max(MAX_ENTRANTS, AGENTS_RULE),
  positions: countSchema('positions', MAX_EXAM_POSITIONS)
    .optional()
    .describe(
      `The most that each agent is asked. The default is ${DEFAULT_EXAM_POSITIONS}, or ${DEFAULT_COMPARISON_PAIRS} in a comparison.`,
    ),
  seed: z
    .int('seed is a whole number')
    .optional()
    .describe("Draws the positions, and fixes the built-in bots' play. Random unless given."),
  bank: bankVersionSchema.optional().describe('The version of the bank. The default is the latest.'),
  fresh: z.boolean().optional().describe('Asks every position again, instead of reusing earlier answers.'),
  move_timeout_ms: moveTimeoutMsSchema.optional().describe("Replaces every agent's own timeout."),
});
export type ExamRequest = z.infer<typeof examRequestSchema>;

/** A request as the HTTP API takes it. The gateway turns a budget into `positions` and a cap. */
export const budgetedExamSchema = examRequestSchema.extend(budgetShape);
export type BudgetedExam = z.infer<typeof budgetedExamSchema>;

export const examCreatedSchema = z.object({ exam_id: examIdSchema });
export type ExamCreated = z.infer<typeof examCreatedSchema>;

const examineeSchema = entrantSchema.extend({
  spend: spendSchema.describe('What this exam has spent on the agent, calls that were not scored included.'),
  asked: z.int().describe('How many of the positions it has been given, from the first on.'),
  answered: z.int().describe('How many of them have a scored answer.'),
  reusable: z
    .base64()
    .optional()
    .describe("A bit for each position, set if an earlier exam has the agent's answer. Absent if none has."),
});
export type Examinee = z.infer<typeof examineeSchema>;

export const examQuestionSchema = z.object({
  entrant: z.int().describe('An index in `entrants`.'),
  number: z.int().describe("The position's place in the exam, from 0."),
  try: z.int().describe('How many earlier tries ended without a scored answer.'),
});
export type ExamQuestion = z.infer<typeof examQuestionSchema>;

export const examStateSchema = z.object({
  exam_id: examIdSchema,
  index: z.int().describe("The event's index in its exam, from 0."),
  status: tournamentStatusSchema,
  reason: z.string().nullable().describe('Why it is paused or was cancelled.'),
  bank: bankVersionSchema,
  positions: z.int(),
  seed: z.int(),
  fresh: z.boolean(),
  ...limitsShape,
  started_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
  active_ms: z.int().describe('How long it had been running by `updated_at`, pauses aside.'),
  entrants: z.array(examineeSchema),
  running: z.array(examQuestionSchema).describe('The questions that await an answer.'),
  to_retry: z.array(examQuestionSchema).describe('The questions that must be asked again.'),
  answers_seq: z.int().describe('The sequence in `EXAM_ANSWERS` up to which this state counts the answers.'),
  comparison: comparisonResultSchema.optional().describe('Set if the exam compares its two agents.'),
  test: sequentialTestSchema
    .extend({
      untested: z
        .array(examQuestionSchema.omit({ try: true }).extend({ right: z.boolean() }))
        .describe('The answers that wait for their pair, or for an earlier position.'),
    })
    .optional()
    .describe("A comparison's sequential test."),
});
export type ExamState = z.infer<typeof examStateSchema>;

const startedSchema = examStateSchema.extend({ snapshot: snapshotSchema.optional() });

export const examEventSchema = z.discriminatedUnion('type', [
  cloudEventSchema('agora.exam.started', startedSchema).describe('An exam began.'),
  cloudEventSchema('agora.exam.progressed', examStateSchema).describe(
    'Answers were counted, or positions were asked. It may follow the end, to count calls that were under way.',
  ),
  cloudEventSchema('agora.exam.paused', examStateSchema).describe('On request, or at a limit.'),
  cloudEventSchema('agora.exam.resumed', examStateSchema).describe('Perhaps with other limits.'),
  cloudEventSchema('agora.exam.cancelled', examStateSchema).describe('Its open questions are withdrawn.'),
  cloudEventSchema('agora.exam.finished', examStateSchema).describe(
    'No position is left to ask, or a comparison has its verdict.',
  ),
]);
export type ExamEvent = z.infer<typeof examEventSchema>;

export const EXAM_LOG = {
  stream: 'EXAMS',
  prefix: 'agora.v1.exam',
  schema: examEventSchema,
  description: 'Every event of every exam, in order.',
};

export function unknownExam(id: string): Refusal {
  return refuse(404, `There is no exam ${id}. GET /api/exams lists them.`);
}
