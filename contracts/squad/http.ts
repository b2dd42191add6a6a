/** Bodies of the squads' HTTP routes. */
import { z } from 'zod';
import { specializationSchema } from '../agents/roles.ts';
import { squadAgentIdSchema, squadAgentSchema } from './agent.ts';
import { MAX_MISSION_FILES } from './files.ts';
import { goalSchema, limitsSchema, missionIdSchema, missionSchema } from './mission.ts';
import { newTaskSchema, taskSchema } from './task.ts';
import { filledTextSchema, MAX_BRIEF_CHARS, MAX_NOTE_CHARS } from './text.ts';

export const uploadSchema = z.strictObject({
  path: z.string(),
  content: z.string(),
  encoding: z.enum(['utf8', 'base64']).optional().describe('utf8, if left out.'),
});
export type Upload = z.infer<typeof uploadSchema>;

// A mission's limits, each optional. Strict, because a misspelt limit would quietly leave the default in force.
export const raisedLimitsSchema = z.strictObject(limitsSchema.partial().shape);

export const missionRequestSchema = raisedLimitsSchema.extend({
  goal: goalSchema,
  files: z
    .union(
      [z.array(uploadSchema).max(MAX_MISSION_FILES), z.record(z.string(), z.string())],
      `must be a list of at most ${MAX_MISSION_FILES} {path, content, encoding?}, or a map from paths to text`,
    )
    .optional(),
});
export type MissionRequest = z.infer<typeof missionRequestSchema>;

export const missionCreatedSchema = z.object({ missionId: z.uuid(), directorId: z.uuid() });

export const missionDeletedSchema = z.object({
  missionId: z.uuid(),
  isComplete: z
    .boolean()
    .describe('False if a service that holds a copy is down. That copy is deleted when it is back.'),
});
export type MissionDeleted = z.infer<typeof missionDeletedSchema>;

export const missionViewSchema = missionSchema.extend({
  agents: z.array(squadAgentSchema).describe('Oldest first; the latest 1,000.'),
  tasks: z.array(taskSchema).describe('Oldest first; the latest 1,000.'),
});
export type MissionView = z.infer<typeof missionViewSchema>;

export const amendmentSchema = z.strictObject({
  goal: goalSchema.describe('The change, or the whole new goal. It overrides earlier text that differs.'),
});

export const answerSchema = z.strictObject({
  answer: filledTextSchema(MAX_BRIEF_CHARS),
  questionId: z.uuid().optional().describe('Needed when several questions are open.'),
});

export const newAgentSchema = z.strictObject({
  type: z.enum(['director', 'specialist'], 'must be director or specialist'),
  specialization: specializationSchema.optional(),
  missionId: missionIdSchema.optional(),
  hosted: z.boolean().optional().describe('If true, a runner runs the agent, not an outside worker.'),
});
export type NewAgent = z.infer<typeof newAgentSchema>;

export const agentCreatedSchema = z.object({
  agentId: z.uuid(),
  missionId: z.uuid(),
  agentToken: z.string().optional().describe("An outside worker's bearer token, on /mcp and /tasks."),
});

export const taskRequestSchema = z.strictObject({
  ...newTaskSchema.shape,
  missionId: missionIdSchema.optional(),
});
export type TaskRequest = z.infer<typeof taskRequestSchema>;

export const assignmentSchema = z.strictObject({
  agentId: squadAgentIdSchema,
  reassign: z.boolean().optional().describe('Takes the task from its current assignee.'),
});

/** The prefix of every outside worker's token, by which the gateway tells it from the operator's token. */
export const AGENT_TOKEN_PREFIX = 'agw_';
export const agentTokenSchema = z.string().max(MAX_NOTE_CHARS);
