/** One agent's scored answer to one position of an exam. */
import { z } from 'zod';
import { agentIdSchema, configIdSchema } from '../agents/agents.ts';
import { attemptSchema } from '../agents/attempt.ts';
import { columnSchema } from '../game/board.ts';
import { examIdSchema } from './exam.ts';
import { examPositionSchema } from './position.ts';

export const answerOutcomeSchema = z
  .enum(['right', 'wrong', 'illegal', 'unreadable', 'cut_off', 'timeout', 'crashed'])
  .describe(
    "Only `right` earns points. `illegal` is a full column, and `cut_off` a reply that met the token limit. A provider's failure is no outcome: the position is asked again.",
  );
export type AnswerOutcome = z.infer<typeof answerOutcomeSchema>;

export const examAnswerSchema = z.object({
  exam_id: examIdSchema,
  agent: agentIdSchema,
  config_id: configIdSchema,
  number: z.int().describe("The position's place in the exam, from 0."),
  position: examPositionSchema,
  column: columnSchema.nullable().describe('The column that the agent named, if any.'),
  outcome: answerOutcomeSchema,
  attempt: attemptSchema.describe('The call. For a reused answer, it is the original call.'),
  reused_from: examIdSchema.nullable().describe('The exam that paid for this answer, if another did.'),
});
export type ExamAnswer = z.infer<typeof examAnswerSchema>;
