/** The agents' answers to exams, and the log that holds them. */
import { z } from 'zod';
import { agentIdSchema, configIdSchema } from '../agents/agents.ts';
import { type Attempt, attemptSchema, faultSchema } from '../agents/attempt.ts';
import { cloudEventSchema } from '../bus/cloud-event.ts';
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
  detail: z.string().optional().describe('For a crash, the cause in words, such as an exit code.'),
  attempt: attemptSchema.describe('The call. For a reused answer, it is the original call.'),
  reused_from: examIdSchema.nullable().describe('The exam that paid for this answer, if another did.'),
});
export type ExamAnswer = z.infer<typeof examAnswerSchema>;

const tryShape = {
  ...examAnswerSchema.pick({ exam_id: true, agent: true, number: true }).shape,
  try: z.int().describe('How many earlier tries of this position ended without a scored answer.'),
};

/** An event's `subject` is its exam's id. An agent has at most one `scored` event for each position of an exam. */
export const answerEventSchema = z.discriminatedUnion('type', [
  cloudEventSchema('agora.answer.scored', examAnswerSchema.extend(tryShape)).describe(
    'An agent answered a position, or its earlier answer was reused. A reused answer costs this exam nothing.',
  ),
  cloudEventSchema(
    'agora.answer.failed',
    z.object({ ...tryShape, attempt: attemptSchema, fault: faultSchema.nullable() }),
  ).describe(
    'A call gave nothing to score, so the position is asked again. Without a `fault`, Agora aborted the call.',
  ),
  cloudEventSchema('agora.answer.withdrawn', z.object(tryShape)).describe(
    'The exam has ended, or the answer that was to be reused has been voided.',
  ),
  cloudEventSchema('agora.answer.unused', z.object({ ...tryShape, attempt: attemptSchema })).describe(
    'A call ended after its question had been answered or withdrawn. Only its cost counts.',
  ),
]);
export type AnswerEvent = z.infer<typeof answerEventSchema>;

/** The call that this event charges to its exam, if there is one. */
export function chargedCallOf({ type, data }: AnswerEvent): Attempt | null {
  if (type === 'agora.answer.withdrawn') return null;
  return type === 'agora.answer.scored' && data.reused_from !== null ? null : data.attempt;
}

/**
 * Each try of a question has the id `<exam>.<question>`, and holds the one event that closed it. An unused call has the
 * id `<exam>.<attempt>`. So `<exam>.*` reads all of an exam's events.
 */
export const ANSWER_LOG = {
  stream: 'EXAM_ANSWERS',
  prefix: 'agora.private.v1.exam-answer',
  schema: answerEventSchema,
  description: 'Every answer to an exam, and every call that gave none.',
  hasNestedIds: true,
};
