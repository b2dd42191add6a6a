/** Requests about exams, which game-engine and history answer. */
import { z } from 'zod';
import { agentIdSchema, agentRefSchema } from '../agents/agents.ts';
import { request } from '../bus/specs.ts';
import { levelSchema } from '../game/level.ts';
import { pagingSchema } from '../match/history.ts';
import { marginSchema } from '../study/comparison.ts';
import { READ_USAGE_AVERAGES } from '../tournament/requests.ts';
import { resumeRequestSchema } from '../tournament/tournament.ts';
import { answerOutcomeSchema, examAnswerSchema } from './answer.ts';
import {
  examCreatedSchema,
  examIdSchema,
  examQuestionSchema,
  examRequestSchema,
  MAX_EXAM_POSITIONS,
} from './exam.ts';
import { examPositionSchema, themeSchema } from './position.ts';
import { examSummarySchema, examViewSchema } from './view.ts';

const examRefSchema = z.object({ exam_id: examIdSchema });

/** Answers once `started` is in the log. Asking again with the same id starts nothing more. */
export const START_EXAM = {
  ...request(
    'game-engine',
    'start-exam',
    examRefSchema.extend({
      request: examRequestSchema,
      margin: marginSchema.optional().describe('Makes the exam a comparison of its two agents.'),
    }),
    examCreatedSchema,
  ),
  // The engine may first have to read the bank, and to ask history for earlier answers.
  timeoutMs: 15_000,
};

/** The engine's `issuer_data` in an exam's job. With it, any engine can score the answer without reading the exam. */
export const askedPositionSchema = examRefSchema.extend({
  agent: agentRefSchema,
  question: examQuestionSchema,
  position: examPositionSchema,
});
export type AskedPosition = z.infer<typeof askedPositionSchema>;

/** Pauses, resumes or cancels. Safe to repeat. */
export const STEER_EXAM = request(
  'game-engine',
  'steer-exam',
  examRefSchema.extend({ action: z.enum(['pause', 'resume', 'cancel']), limits: resumeRequestSchema }),
  z.null(),
);

export const READ_EXAM = request('history', 'exam', examRefSchema, examViewSchema);

/** Newest first. */
export const LIST_EXAMS = request(
  'history',
  'exams',
  pagingSchema,
  z.object({ exams: z.array(examSummarySchema), next_cursor: z.string().nullable() }),
);

export const answerNumberSchema = z
  .int()
  .min(0)
  .max(MAX_EXAM_POSITIONS - 1)
  .describe("The position's place in the exam, from 0.");

export const answersQuerySchema = pagingSchema.extend({
  agent: agentIdSchema.optional(),
  outcome: z.enum([...answerOutcomeSchema.options, 'not_right']).optional(),
  number: z.coerce.number().pipe(answerNumberSchema).optional(),
  level: z.coerce.number().pipe(levelSchema).optional(),
  theme: themeSchema.optional(),
  differs_from: agentIdSchema
    .optional()
    .describe(
      "With `agent`: both agents' answers, where exactly one of them is right. `outcome` then applies to `agent`'s answer.",
    ),
});
export type AnswersQuery = z.infer<typeof answersQuerySchema>;

/** In the order of the positions, as many as fit one message. Long replies are abridged. */
export const LIST_EXAM_ANSWERS = request(
  'history',
  'exam-answers',
  answersQuerySchema.extend(examRefSchema.shape),
  z.object({ answers: z.array(examAnswerSchema), next_cursor: z.string().nullable() }),
);

/** The exams and tournaments that are comparisons, newest first. */
export const LIST_COMPARISONS = request(
  'history',
  'comparisons',
  pagingSchema,
  z.object({ ids: z.array(z.uuid()), next_cursor: z.string().nullable() }),
);

/** These configurations' average usage in the exams that are not void. */
export const READ_EXAM_USAGE = { ...READ_USAGE_AVERAGES, name: 'exam-usage' };
