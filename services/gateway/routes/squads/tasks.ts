import { z } from 'zod';
import {
  ASSIGN_TASK,
  assignmentSchema,
  CREATE_TASK,
  READ_TASK,
  SET_TASK_STATUS,
  statusChangeSchema,
  taskIdSchema,
  taskRequestSchema,
  taskSchema,
} from '#contracts';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { MAX_TEXT_BODY_BYTES } from '../../http/json-body.ts';
import { askOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';

const options = { forWorkers: true, bodyLimit: MAX_TEXT_BODY_BYTES };
const params = z.object({ taskId: taskIdSchema });
const returns = z.object({ success: z.boolean() });

export function taskRoutes(server: Server, { bus }: Gateway): void {
  server.post(
    '/tasks',
    route({
      summary: 'Create a task',
      headers: idempotencyHeadersSchema,
      body: taskRequestSchema,
      returns: z.object({ taskId: z.uuid() }),
      ...options,
    }),
    (request) => {
      const create = async (taskId: string): Promise<{ taskId: string }> => {
        await askOrThrow(bus, CREATE_TASK, { ...request.body, taskId, lease: request.worker?.lease ?? null });
        return { taskId };
      };
      return createOnce(bus, request, create, request.worker?.agent.agentId);
    },
  );

  server.get(
    '/tasks/:taskId',
    route({ summary: 'A task', params, returns: taskSchema, forWorkers: true }),
    (request) => askOrThrow(bus, READ_TASK, { ...request.params, lease: request.worker?.lease ?? null }),
  );

  server.patch(
    '/tasks/:taskId/assign',
    route({ summary: 'Give a task to an agent', params, body: assignmentSchema, returns, ...options }),
    async (request) => {
      const assignment = { ...request.body, ...request.params, lease: request.worker?.lease ?? null };
      await askOrThrow(bus, ASSIGN_TASK, assignment);
      return { success: true };
    },
  );

  const body = z.strictObject(statusChangeSchema.shape);
  server.patch(
    '/tasks/:taskId/status',
    route({ summary: "Change a task's status", params, body, returns, ...options }),
    async (request) => {
      const change = { ...request.body, ...request.params, lease: request.worker?.lease ?? null };
      await askOrThrow(bus, SET_TASK_STATUS, change);
      return { success: true };
    },
  );
}
