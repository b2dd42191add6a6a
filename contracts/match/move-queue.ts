import type { AgentRef } from '../agents/agents.ts';
import type { QueueSpec } from '../bus/specs.ts';
import { agentToken, jobKey, type MoveJob, moveJobSchema } from './jobs.ts';

/** One queue for each version of each agent. */
export const MOVE_QUEUE: QueueSpec<MoveJob, AgentRef> = {
  stream: 'MOVE_JOBS',
  prefix: 'agora.private.v1.job',
  schema: moveJobSchema,
  description: 'Moves that agents have yet to make. A job that is lost is issued again.',
  worker: 'agent-runner',
  queueOf: agentToken,
  keyOf: jobKey,
};
