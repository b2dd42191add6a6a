/** What runners send to the game-engine about its jobs, each of which belongs to a match or to an exam. */
import { z } from 'zod';
import { answerRequest, mayCallRequest } from './agents/jobs.ts';
import { askedPositionSchema } from './exam/requests.ts';
import { tournamentIdSchema } from './match/match.ts';
import { owedMoveSchema } from './match/requests.ts';

/** Delivers an agent's answer. Replies `appended` if it is stored, or `stale` if it came too late. */
export const ANSWER_MOVE = answerRequest('game-engine', z.union([owedMoveSchema, askedPositionSchema]));

/** Whether a runner may now make a call for this tournament or exam. If a cap is reached, the request also pauses it. */
export const MAY_CALL = mayCallRequest(
  'game-engine',
  z.union([
    z.object({ tournament_id: tournamentIdSchema }),
    askedPositionSchema.pick({ exam_id: true, question: true }),
  ]),
);
