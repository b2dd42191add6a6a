/** An outside agent that plays matches over A2A, and cancels some of them. */

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { ApiError } from '#contracts';
import { pause } from '#kit';
import { isFinal, stateNamed } from '../../../../services/a2a-gateway/admin.ts';
import type { ClientContext } from './context.ts';

const THINKS_MS = 500;
const LOOK_EVERY_MS = 400;
const INTERNAL_ERROR = -32_603;
/** The A2A error codes for a task that can no longer be cancelled or take a message. */
const TOO_LATE = [-32_002, -32_004];

const turnSchema = z.object({ ply: z.int(), legal_columns: z.array(z.int()) });
const statusSchema = z.object({
  state: z.string(),
  message: z.object({ parts: z.array(z.object({ data: z.unknown().optional() })) }).optional(),
});
const taskSchema = z.object({ id: z.string(), status: statusSchema });
type Task = z.infer<typeof taskSchema>;

const answerSchema = z.union([
  z.object({ error: z.object({ code: z.int(), message: z.string() }) }),
  z.object({ result: z.union([taskSchema, z.object({ task: taskSchema }).transform(({ task }) => task)]) }),
]);

/** The turn that a task's status offers, if it does. */
export function turnIn(status: unknown): z.infer<typeof turnSchema> | undefined {
  const parts = statusSchema.parse(status).message?.parts ?? [];
  return parts.flatMap(({ data }) => turnSchema.safeParse(data).data ?? []).at(0);
}

/** Plays one match over A2A. If the task fails, as it may at its start while a service is down, another is opened. */
export async function playOverA2a(
  context: ClientContext,
  cancelAtPly = Number.POSITIVE_INFINITY,
): Promise<void> {
  while ((await playTask(context, cancelAtPly)) === 'failed') await pause(LOOK_EVERY_MS, context.signal);
}

async function playTask(context: ClientContext, cancelAtPly: number): Promise<string> {
  const { journal, random, faultsOver, signal } = context;
  let task = await send(context, { skill: 'play', opponent: 'random' });
  if (!task) throw new Error('A message that names no task was refused as too late.');
  const { id } = task;
  while (!task || !isFinal(stateOf(task))) {
    const turn: ReturnType<typeof turnIn> = task ? turnIn(task.status) : undefined;
    await (turn ? pause(THINKS_MS, faultsOver) : pause(LOOK_EVERY_MS, signal));
    if (!turn) task = await call(context, 'GetTask', { id });
    else if (turn.ply < cancelAtPly)
      task = await send(context, { column: random.pick(turn.legal_columns), ply: turn.ply }, id);
    else {
      journal.cancels.push(id);
      task = await call(context, 'CancelTask', { id });
    }
  }
  journal.endings.push({ kind: 'a2a-task', id, state: stateOf(task) });
  // Cancel the finished task, which must change nothing.
  await call(context, 'CancelTask', { id });
  return stateOf(task);
}

function stateOf({ status }: Task): string {
  return stateNamed(status.state) ?? status.state;
}

async function send(context: ClientContext, data: object, taskId?: string): Promise<Task | null> {
  const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ data }], taskId };
  const task = await call(context, 'SendMessage', { message });
  if (task)
    context.journal.acknowledged.push({ kind: 'a2a-message', intent: message.messageId, value: task.id });
  return task;
}

/** Calls an A2A method, with retries. Returns the task, or null if the task no longer accepts the request. */
function call({ gateways }: ClientContext, method: string, params: object): Promise<Task | null> {
  return gateways.persist(method, async (api) => {
    const request = { jsonrpc: '2.0', id: 1, method, params };
    const answer = await api.post('/a2a', request, answerSchema, { 'a2a-version': '1.0' });
    if ('result' in answer) return answer.result;
    const { code, message } = answer.error;
    if (TOO_LATE.includes(code)) return null;
    throw new ApiError(code === INTERNAL_ERROR ? 500 : 400, `${message} (${code})`);
  });
}
