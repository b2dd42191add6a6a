/** The gateways' requests to the coordinator. The caller supplies the id of anything created, so retries are safe. */
import { z } from 'zod';
import { type RequestSpec, request } from '../bus/specs.ts';
import { leaseSchema, squadAgentIdSchema, squadAgentSchema } from './agent.ts';
import { checkpointSchema } from './checkpoint.ts';
import { squadEventSchema } from './events.ts';
import { CHUNK_BYTES, chunkHashSchema, fileContentSchema, missionFileSchema } from './files.ts';
import {
  agentCreatedSchema,
  agentTokenSchema,
  amendmentSchema,
  answerSchema,
  assignmentSchema,
  missionCreatedSchema,
  missionDeletedSchema,
  newAgentSchema,
  raisedLimitsSchema,
  taskRequestSchema,
} from './http.ts';
import { messageSchema } from './mail.ts';
import {
  goalSchema,
  missionAccountSchema,
  missionIdSchema,
  missionSchema,
  missionSummarySchema,
} from './mission.ts';
import { statusChangeSchema, taskIdSchema, taskSchema } from './task.ts';

/** How long a caller waits for the coordinator. Longer than a write may wait there for its mission's transaction. */
const SQUAD_TIMEOUT_MS = 15_000;

export function squadRequest<Input, Output>(
  name: string,
  input: z.ZodType<Input>,
  output: z.ZodType<Output>,
): RequestSpec<Input, Output> {
  return { ...request('squad-coordinator', name, input, output), timeoutMs: SQUAD_TIMEOUT_MS };
}

const missionRef = z.object({ missionId: missionIdSchema });

/** Creates a mission. Store its files' chunks first, with PUT_CHUNK. */
export const CREATE_MISSION = squadRequest(
  'create-mission',
  missionRef.extend({
    goal: goalSchema,
    limits: raisedLimitsSchema,
    defaultBudgetUsd: z
      .number()
      .optional()
      .describe('The budget if the user set none: the amount reserved from an API key.'),
    files: z.array(fileContentSchema),
    owner: z.string().nullable(),
  }),
  missionCreatedSchema,
);

export const READ_MISSION = squadRequest('mission', missionRef, missionSchema);

/** Reads what a mission has spent, even after the mission was deleted. */
export const READ_MISSION_ACCOUNT = squadRequest(
  'mission-account',
  missionRef,
  missionAccountSchema.extend({ isDeleted: z.boolean() }),
);

/** Cancels the mission if it has not ended, and deletes all that it holds. */
export const DELETE_MISSION = squadRequest('delete-mission', missionRef, missionDeletedSchema);

/** Erases a deleted mission's A2A task, if it has one. The coordinator retries the request until it is answered. */
export const ERASE_MISSION_TASK = request('a2a-gateway', 'erase-mission-task', missionRef, z.null());

const missionCommandSchema = z.discriminatedUnion('action', [
  amendmentSchema.extend({ action: z.literal('amend') }),
  answerSchema.extend({ action: z.literal('answer') }),
  z.object({ action: z.literal('resume'), limits: raisedLimitsSchema }),
  z.object({
    action: z.literal('upload'),
    files: z.array(fileContentSchema),
    replace: z.boolean().optional(),
  }),
  z.object({ action: z.enum(['pause', 'cancel']) }),
]);
export type MissionCommand = z.infer<typeof missionCommandSchema>;

/** Amends, answers, uploads to, pauses, resumes or cancels a mission. Repeating a `commandId` does nothing more. */
export const STEER_MISSION = squadRequest(
  'steer-mission',
  missionRef.extend({ commandId: z.uuid(), command: missionCommandSchema }),
  missionSummarySchema,
);

const paging = { limit: z.int().min(1).max(1000), cursor: z.string().optional() };

export interface Listing<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** A request for one page of a list, newest first. A page is shortened to fit one NATS message. */
function listRequest<Input, Item>(
  name: string,
  input: z.ZodType<Input>,
  item: z.ZodType<Item>,
): RequestSpec<Input, Listing<Item>> {
  return squadRequest(name, input, z.object({ items: z.array(item), nextCursor: z.string().nullable() }));
}

const ofMission = missionRef.extend(paging);
const ofAgent = ofMission.extend({ agentId: squadAgentIdSchema.optional() });

export const LIST_MISSIONS = listRequest(
  'missions',
  z.object({ ...paging, owner: z.string().optional() }),
  missionSummarySchema,
);
export const LIST_SQUAD_AGENTS = listRequest('agents', ofMission, squadAgentSchema);
export const LIST_TASKS = listRequest('tasks', ofMission, taskSchema);
export const LIST_MESSAGES = listRequest(
  'messages',
  ofMission.extend({ threadId: z.string().optional() }),
  messageSchema,
);
export const LIST_CHECKPOINTS = listRequest('checkpoints', ofAgent, checkpointSchema);
/** A page of the `agora.squad.activity` events of a mission, or of one of its agents, newest first. */
export const LIST_ACTIVITY = listRequest('activity', ofAgent, squadEventSchema);
export const LIST_FILES = listRequest('files', ofMission, missionFileSchema);

/** The events after `afterSeq`, oldest first, as many as fit one NATS message. */
export const READ_SQUAD_EVENTS = squadRequest(
  'events',
  missionRef.extend({ afterSeq: z.int().min(0) }),
  z.object({ events: z.array(squadEventSchema), lastSeq: z.int(), hasEnded: z.boolean() }),
);

export const READ_FILE = squadRequest('file', missionRef.extend({ path: z.string() }), missionFileSchema);

const base64Chunk = z.base64().max(Math.ceil(CHUNK_BYTES / 3) * 4);

/** Stores one chunk of a file, and answers with its hash. A chunk that no file uses is deleted after an hour. */
export const PUT_CHUNK = squadRequest('put-chunk', missionRef.extend({ data: base64Chunk }), chunkHashSchema);
export const READ_CHUNK = squadRequest('chunk', missionRef.extend({ hash: chunkHashSchema }), z.string());

const agentRef = z.object({ agentId: squadAgentIdSchema });

export const CREATE_SQUAD_AGENT = squadRequest(
  'create-agent',
  newAgentSchema.extend(agentRef.shape),
  agentCreatedSchema,
);
export const READ_SQUAD_AGENT = squadRequest('agent', agentRef, squadAgentSchema);

/** Parks an agent, or lets it go on. Once parked, it finishes its current model call, saves a checkpoint and stops working. */
export const PARK_AGENT = squadRequest('park', agentRef.extend({ parked: z.boolean() }), squadAgentSchema);

/** Finds the outside worker that has this token, and renews its lease. 401 for an invalid token, 409 if the lease has ended. */
export const IDENTIFY_WORKER = squadRequest(
  'identify-worker',
  z.object({ token: agentTokenSchema }),
  z.object({ lease: leaseSchema, agent: squadAgentSchema }),
);

/** The task that a request is about, and who asks: the agent that has the lease, or the operator if it is null. */
const taskAct = z.object({ taskId: taskIdSchema, lease: leaseSchema.nullable() });

export const CREATE_TASK = squadRequest('create-task', taskAct.extend(taskRequestSchema.shape), z.null());
export const ASSIGN_TASK = squadRequest('assign-task', taskAct.extend(assignmentSchema.shape), z.null());
export const SET_TASK_STATUS = squadRequest(
  'task-status',
  taskAct.extend(statusChangeSchema.shape),
  z.null(),
);
export const READ_TASK = squadRequest('task', taskAct, taskSchema);
