import { z } from 'zod';
import { type Role, specializationSchema } from '../agents/roles.ts';
import { spendingSchema } from './spending.ts';

export const squadAgentIdSchema = z.uuid('an agent id is a UUID').toLowerCase();

export const squadAgentSchema = z.object({
  agentId: z.uuid(),
  missionId: z.uuid(),
  name: z.string().describe('Unique in its mission, such as researcher-2. Mail can be sent to it.'),
  type: z.enum(['director', 'specialist']),
  specialization: specializationSchema.optional(),
  status: z
    .enum(['idle', 'working', 'waiting', 'completed', 'error'])
    .describe(
      'idle: the agent is ready to run, and no runner has claimed it yet. waiting: mail will wake it.',
    ),
  parentId: z.uuid().nullable(),
  taskId: z.uuid().nullable(),
  sessionId: z.string().optional(),
  outside: z.boolean().describe('True for an outside worker: an MCP client that no runner runs.'),
  parked: z.boolean().describe('A parked agent does not run until it is resumed.'),
  runnerId: z.string().nullable().describe('The runner that is running the agent.'),
  model: z.string().nullable(),
  delay: z
    .object({ until: z.iso.datetime(), reason: z.string() })
    .nullable()
    .describe("Set while the agent waits to retry after its provider's outage or usage limit."),
  ...spendingSchema.shape,
  createdAt: z.iso.datetime(),
  lastHeartbeat: z.iso.datetime(),
});
export type SquadAgent = z.infer<typeof squadAgentSchema>;

export function roleOf({ type, specialization }: Pick<SquadAgent, 'type' | 'specialization'>): Role {
  return type === 'director' ? 'director' : (specialization ?? 'general');
}

/** The right to act as an agent. Every write checks the lease, which ends when the agent's `epoch` increases. */
export const leaseSchema = z.object({ missionId: z.uuid(), agentId: z.uuid(), epoch: z.int() });
export type Lease = z.infer<typeof leaseSchema>;

/** The key under which a runner answers that it still works on an agent's turn. */
export function leaseKey({ agentId, epoch }: Lease): string {
  return `turn.${agentId}.${epoch}`;
}
