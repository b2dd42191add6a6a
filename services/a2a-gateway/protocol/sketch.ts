/**
 * The draft A2A dialect from the Playground's adapter sketch, which matches no A2A release. Its client chooses one
 * `taskId` for a whole conversation, and Agora treats that id as a context id.
 */
import { randomUUID } from 'node:crypto';
import { Message, type Task } from '@a2a-js/sdk';
import { V03PushNotificationSerializer } from '@a2a-js/sdk/compat/v0_3/server';
import { RequestMalformedError, TaskNotFoundError } from '@a2a-js/sdk/errors';
import { z } from 'zod';
import type { Call } from '../core.ts';
import { orThrow, refusalError } from '../errors.ts';
import type { TaskRow } from '../store/tables.ts';
import { awaitAnswer, followReceipt } from '../tasks/follow.ts';
import { latestTaskOf } from '../tasks/list.ts';
import { type Receipt, receiveMessage } from '../tasks/receive.ts';
import { readSnapshot } from '../tasks/snapshot.ts';
import { profileOf, sketchCard } from './cards.ts';
import type { Envelope } from './envelope.ts';
import { fields, id, jsonObject, label, parseParams, partsOf } from './fields.ts';

const METHODS = ['tasks/send', 'tasks/stream', 'agent/card'];

/** Parses a part into A2A 1.0's form. Its `kind` or `type` field is ignored, since clients differ in which they send. */
const partSchema = z.union(
  [z.object({ text: z.string() }), z.object({ data: jsonObject })],
  'must be {kind: "text", text} or {kind: "data", data}',
);
const agentSchema = z.union([
  label.transform((name) => ({ name })),
  fields({ name: label.default(''), description: z.string().max(2000).optional() }),
]);
const conversation = { taskId: id.optional(), id: id.optional(), agent: agentSchema.optional() };
const messageSchema = fields({ messageId: id.optional(), parts: partsOf(partSchema) });
const sendSchema = fields({ ...conversation, message: messageSchema });
const streamSchema = fields({
  ...conversation,
  message: messageSchema.optional(),
  seconds: z.number().optional(),
});
const cardSchema = fields({ agent: agentSchema.optional(), name: label.optional() });

type Send = z.infer<typeof sendSchema>;

/** Whether a request is in the draft dialect. 0.3 also has `tasks/get`, but sends `id` where this dialect sends `taskId`. */
export function isSketch({ method, params }: Envelope): boolean {
  if (method !== 'tasks/get') return METHODS.includes(method);
  return typeof params === 'object' && params !== null && 'taskId' in params && !('id' in params);
}

export async function answerSketch(call: Call, envelope: Envelope): Promise<object | AsyncGenerator<object>> {
  const { method, params, jsonrpc } = envelope;
  // This dialect returns the bare result. A JSON-RPC request also gets the result under `result`.
  const wrap = (result: object): object =>
    jsonrpc ? { jsonrpc, id: envelope.id, result, ...result } : result;
  if (method === 'tasks/stream') return stream(call, parseParams(streamSchema, params), wrap);
  if (method === 'tasks/send') return wrap(await send(call, parseParams(sendSchema, params)));
  if (method === 'tasks/get')
    return wrap(await get(call, parseParams(fields({ taskId: id }), params).taskId));
  const { agent, name } = parseParams(cardSchema, params);
  const profile = await profileOf(call.core.skills, call.origin, call.member ?? (agent?.name || name));
  if (profile.ok) return wrap(sketchCard(profile.value));
  const { status, detail } = profile.problem;
  throw status === 404 ? new RequestMalformedError(detail) : refusalError(profile.problem);
}

async function send(call: Call, params: Send): Promise<object> {
  const receipt = await receive(call, params);
  const view = await viewOf(call, receipt.task, await awaitAnswer(call, receipt));
  return isSaid(receipt.task, view) ? { taskId: view.taskId, status: view.status } : view;
}

async function get(call: Call, contextId: string): Promise<object> {
  const task = await latestTaskOf(await call.core.store.open(), call.caller.id, contextId);
  if (!task) throw new TaskNotFoundError(`You have sent nothing under the taskId ${contextId}.`);
  return viewOf(call, task, task.last_seq);
}

/** Says the message in the room, if there is one, and then streams the room. Other skills stream their own updates. */
async function* stream(
  call: Call,
  { message, seconds, ...params }: z.infer<typeof streamSchema>,
  wrap: (result: object) => object,
): AsyncGenerator<object> {
  const listen = (taskId: string | undefined): Promise<Receipt> =>
    receive(call, { ...params, taskId, message: { parts: [{ data: { skill: 'listen', seconds } }] } }, true);
  let receipt = await (message ? receive(call, { ...params, message }) : listen(params.taskId));
  if (receipt.task.skill === 'say') {
    const said = await viewOf(call, receipt.task, await awaitAnswer(call, receipt));
    if (!isSaid(receipt.task, said)) return yield wrap(said);
    receipt = await listen(receipt.task.context_id);
  }
  yield wrap(await viewOf(call, receipt.task, receipt.task.last_seq));
  for await (const { kind, seq } of followReceipt(call, receipt)) {
    if (kind === 'status') yield wrap(await viewOf(call, receipt.task, seq));
  }
}

async function receive(call: Call, { message, agent, ...ids }: Send, isNewTask = false): Promise<Receipt> {
  // Do not generate a missing context id here, or a retry would not match the original message.
  const contextId = ids.taskId ?? ids.id;
  const db = await call.core.store.open();
  const latest = contextId ? await latestTaskOf(db, call.caller.id, contextId) : undefined;
  const continues = !isNewTask && latest?.state === 'input-required' ? latest.id : undefined;
  const { parts, messageId = randomUUID() } = message;
  const isPlainText = parts.every((part) => 'text' in part && !part.text.trimStart().startsWith('/'));
  const incoming = {
    message: Message.fromJSON({ messageId, contextId, role: 'ROLE_USER', parts }),
    agent: agent?.name ? agent : null,
    continues,
    // In this dialect, a plain message to the room does not wait for a reply.
    implied: isPlainText && call.member === undefined ? { seconds: 0 } : undefined,
  };
  return orThrow(await receiveMessage(call, incoming));
}

function isSaid({ skill }: TaskRow, { status, message }: View): boolean {
  const replies = message?.parts.flatMap(({ data }) => data?.replies ?? []) ?? [];
  return skill === 'say' && status === 'completed' && replies.length === 0;
}

interface View {
  taskId: string;
  status: string;
  message?: { parts: { data?: { replies?: unknown[] } }[] };
  artifacts?: unknown[];
}

/** A task in this dialect's form, which uses 0.3's format for messages and artifacts. */
async function viewOf({ core }: Call, row: TaskRow, seq: number): Promise<View> {
  const task: Task = await readSnapshot(await core.store.open(), row, { seq, historyLength: 0 });
  const { body } = new V03PushNotificationSerializer().serialize({ payload: { $case: 'task', value: task } });
  const { status, artifacts } = JSON.parse(body);
  return { taskId: row.context_id, status: status.state, message: status.message, artifacts };
}
