import { z } from 'zod';
import type { AgentRef } from '../agents/agents.ts';
import { attemptSchema, faultSchema } from '../agents/attempt.ts';
import { columnSchema } from '../game/board.ts';
import { matchStateSchema } from './match.ts';

/** A move that is owed. Jobs are disposable: the engine issues one again when it goes missing. */
export const moveJobSchema = z.object({
  state: matchStateSchema,
  /** The log sequence of the event that left the move owed. The answer is appended right behind it, or not at all. */
  seq: z.int(),
  /** Lets whichever engine appends the answer acknowledge that event. */
  receipt: z.string(),
  /** When that event happened, for the metrics. */
  owed_at: z.string().optional(),
});
export type MoveJob = z.infer<typeof moveJobSchema>;

export const moveAnswerSchema = z.object({
  job: moveJobSchema,
  attempt: attemptSchema,
  /** Null when the call was broken off through no fault of the agent's. Only its cost is then recorded. */
  reading: z.union([z.object({ column: columnSchema }), z.object({ fault: faultSchema })]).nullable(),
});
export type MoveAnswer = z.infer<typeof moveAnswerSchema>;

/** Names the queue of one version of one agent, as a single token of a subject. */
export function agentToken({ id, config_id }: AgentRef): string {
  return `${id.replaceAll('.', '~')}_${config_id}`;
}

/** Names one job within its queue. */
export function jobKey({ state, seq }: MoveJob): string {
  return `${state.match_id}.${seq}`;
}
