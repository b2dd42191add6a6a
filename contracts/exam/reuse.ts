/**
 * How an exam finds the answers that it need not pay for. History offers a configuration's answer to a position if its
 * exam is not void, the call took at most `timeout_ms`, the model is the one that the configuration last reported, and
 * today's reply reader would read it alike. A timeout, a crash or a built-in bot's move is never offered.
 */
import { z } from 'zod';
import { agentKindSchema, configIdSchema } from '../agents/agents.ts';
import { request } from '../bus/specs.ts';
import { movesSchema } from '../game/board.ts';
import { examAnswerSchema } from './answer.ts';
import { examRequestSchema } from './exam.ts';

const askerSchema = z.object({ config_id: configIdSchema, timeout_ms: z.int() });

/** The indexes of the `positions` that have a reusable answer. History first stores the answers that are in the log. */
export const FIND_REUSABLE_ANSWERS = {
  ...request(
    'history',
    'reusable-answers',
    askerSchema.extend({ positions: z.array(movesSchema) }),
    z.array(z.int()),
  ),
  timeoutMs: 4000,
};

/**
 * The reusable answer as its event had it, or null. Its `exam_id` is the exam that paid for the call.
 * While no runner is listed, the reply is a 503, because today's reply reader is unknown.
 */
export const READ_REUSABLE_ANSWER = request(
  'history',
  'reusable-answer',
  askerSchema.extend({ moves: movesSchema }),
  examAnswerSchema.nullable(),
);

/**
 * For each agent, the numbers of the positions that an exam with this seed would not ask again. An estimate needs them.
 * The game-engine draws the positions, and asks history about each agent.
 */
export const FIND_REUSABLE_POSITIONS = {
  ...request(
    'game-engine',
    'reusable-positions',
    examRequestSchema
      .pick({ bank: true, seed: true, positions: true })
      .required()
      .extend({
        agents: z.array(askerSchema.extend({ kind: agentKindSchema })),
        move_timeout_ms: examRequestSchema.shape.move_timeout_ms,
      }),
    z.array(z.array(z.int())),
  ),
  timeoutMs: 6000,
};
