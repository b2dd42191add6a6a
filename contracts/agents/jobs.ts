/**
 * A runner's job: ask this agent about this position, and deliver the answer to the service that issued the job.
 * Jobs are not durable. The issuer issues a job again every few seconds until it has the answer.
 */
import { z } from 'zod';
import { serviceNameSchema } from '../bus/services.ts';
import { type QueueSpec, type RequestSpec, request } from '../bus/specs.ts';
import { columnSchema, movesSchema } from '../game/board.ts';
import { type AgentRef, agentIdSchema, configIdSchema } from './agents.ts';
import { attemptSchema, faultSchema } from './attempt.ts';

const subjectPartSchema = z.string().regex(/^[\w-]+(?:\.[\w-]+)*$/);

const moveQuestionSchema = z.object({
  moves: movesSchema,
  /** What went wrong earlier in this turn. The prompt mentions only the latest invalid reply or full column. */
  faults: z.array(faultSchema),
  timeout_ms: z.int(),
  /** A remote agent gets the questions that share this id, and are for the same side, in one conversation. */
  conversation_id: z.string().optional(),
  /** With the position, this fixes a built-in bot's choice. Other agents never see it. */
  seed: z.int().optional(),
});
export type MoveQuestion = z.infer<typeof moveQuestionSchema>;

const moveJobSchema = z.object({
  /** Identifies the job each time that it is issued, and ends its NATS subject. Runners make one call for each key. */
  key: subjectPartSchema,
  agent: z.object({ id: agentIdSchema, config_id: configIdSchema }),
  question: moveQuestionSchema,
  /** What the job is part of, such as a match. Used only in logs and traces. */
  origin: z.object({ kind: z.string(), id: z.string() }),
  /** The service that gets the answer. It must serve `answerRequest`, and `mayCallRequest` if it sets a budget. */
  issuer: serviceNameSchema,
  /** Returned to the issuer with the answer. The runner never reads this data. */
  issuer_data: z.unknown(),
  /** The answer is wanted only while the event at `seq` is the last one for `id` in this log. 0 means while `id` has none. */
  wanted_while_last: z.object({ stream: z.string(), id: subjectPartSchema, seq: z.int() }),
  /** If set, the runner sends this value to the issuer before a paid call, to ask whether the call is allowed. */
  budget: z.unknown().optional(),
});
export type MoveJob = z.infer<typeof moveJobSchema>;

const agentAnswerSchema = z.object({
  attempt: attemptSchema,
  /** The column or the fault. Null when the call was aborted through no fault of the agent: only its cost counts. */
  reading: z.union([z.object({ column: columnSchema }), z.object({ fault: faultSchema })]).nullable(),
});
export type AgentAnswer = z.infer<typeof agentAnswerSchema>;

/** Delivers an answer, with the job's `issuer_data` as `job`. The issuer replies once it is stored. Safe to repeat. */
export function answerRequest<Data>(
  issuer: MoveJob['issuer'],
  data: z.ZodType<Data>,
): RequestSpec<AgentAnswer & { job: Data }, 'appended' | 'stale'> {
  return request(issuer, 'answer', agentAnswerSchema.extend({ job: data }), z.enum(['appended', 'stale']));
}

/** Asks the issuer whether a job's `budget` allows a paid call now. */
export function mayCallRequest<Budget>(
  issuer: MoveJob['issuer'],
  budget: z.ZodType<Budget>,
): RequestSpec<Budget, boolean> {
  return request(issuer, 'may-call', budget, z.boolean());
}

/** Names one version of one agent, as a single token of a NATS subject. */
export function agentToken({ id, config_id }: AgentRef): string {
  return `${id.replaceAll('.', '~')}_${config_id}`;
}

/** One queue for each version of each agent. */
export const MOVE_QUEUE: QueueSpec<MoveJob, AgentRef> = {
  stream: 'MOVE_JOBS',
  prefix: 'agora.private.v1.job',
  schema: moveJobSchema,
  description: 'Moves that agents have yet to make. A job that is lost is issued again.',
  worker: 'agent-runner',
  queueOf: agentToken,
  keyOf: ({ key }) => key,
};
