import { z } from 'zod';
import { cloudEventSchema } from '../bus/cloud-event.ts';
import { squadAgentSchema } from './agent.ts';
import { messageSummarySchema } from './mail.ts';
import { missionSummarySchema } from './mission.ts';
import { taskSummarySchema } from './task.ts';

export const activityKindSchema = z
  .enum(['started', 'resumed', 'said', 'tool', 'tool_failed', 'fresh_context', 'delayed', 'lost', 'stopped'])
  .describe('resumed: the agent runs again after it was lost or parked. lost: its lease ran out.');
export type ActivityKind = z.infer<typeof activityKindSchema>;

const numbered = z.object({ seq: z.int().describe("Counts the mission's events from 1, with no gap.") });

export const squadEventSchema = z.discriminatedUnion('type', [
  cloudEventSchema('agora.squad.mission_changed', numbered.extend({ mission: missionSummarySchema })),
  cloudEventSchema('agora.squad.agent_changed', numbered.extend({ agent: squadAgentSchema })),
  cloudEventSchema('agora.squad.task_changed', numbered.extend({ task: taskSummarySchema })),
  cloudEventSchema('agora.squad.message_sent', numbered.extend({ message: messageSummarySchema })),
  cloudEventSchema(
    'agora.squad.checkpoint_saved',
    numbered.extend({
      agentId: z.uuid(),
      checkpointId: z.uuid(),
      phase: z.string(),
      automatic: z.boolean(),
    }),
  ),
  cloudEventSchema(
    'agora.squad.file_changed',
    numbered.extend({ path: z.string(), size: z.int().nullable().describe('Null for a deleted file.') }),
  ),
  cloudEventSchema(
    'agora.squad.activity',
    numbered.extend({
      agentId: z.uuid(),
      kind: activityKindSchema,
      text: z.string().describe('For people: "Resuming from checkpoint: …", "Write notes.md".'),
    }),
  ),
]);
export type SquadEvent = z.infer<typeof squadEventSchema>;

export const SQUAD_LOG = {
  stream: 'SQUADS',
  prefix: 'agora.v1.squad',
  schema: squadEventSchema,
  description: "Every mission's events, in order, relayed from MongoDB.",
  isClosed: true,
  hasNoConsumer: true,
  maxAgeMs: 7 * 24 * 3_600_000,
};
