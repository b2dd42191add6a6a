/** Stores a caller's message exactly once, either as a new task or in the inbox of the task that it names. */
import { createHash, randomUUID } from 'node:crypto';
import { Message, type TaskPushNotificationConfig } from '@a2a-js/sdk';
import { sql } from 'kysely';
import { accept, type Result, refuse } from '#contracts';
import { jsonBytes } from '#kit';
import type { Call } from '../core.ts';
import { PRIVATE_SKILLS, type PrivateSkill, type SkillTask } from '../skill.ts';
import { type Database, fromNow, type TaskRow } from '../store/tables.ts';
import { appendEvents, findTask, isFinal, measureEvents, statusEvent } from './events.ts';
import { followedSkill, markPrivate } from './private-ids.ts';
import { checkWebhook, saveWebhook } from './webhooks.ts';
import { toPlainPart } from './wire-format.ts';

export const MAX_MESSAGES_PER_TASK = 500;
const MAX_MESSAGE_BYTES_PER_TASK = 4 * 1024 * 1024;
const READABLE_MEDIA_TYPE = /^$|^text\/|^application\/([\w.-]+\+)?json\b/i;

export interface IncomingMessage {
  message: Message;
  webhook?: TaskPushNotificationConfig | undefined;
  agent?: SkillTask['agent'];
  /** The task to continue, if the message does not name one. It is ignored when detecting a retry. */
  continues?: string | undefined;
  /**
   * A skill's arguments that the caller's dialect implies, such as `seconds: 0` for plain text in the draft dialect.
   * They are added to a task's first message as a data part.
   */
  implied?: object | undefined;
}

export interface Receipt {
  task: TaskRow;
  /** The message's sequence number among the task's events. */
  seq: number;
  isRetry: boolean;
}

export async function receiveMessage(call: Call, incoming: IncomingMessage): Promise<Result<Receipt>> {
  const { core, caller } = call;
  const { message, webhook } = incoming;
  const taskId = incoming.continues ?? message.taskId;
  const privacy = taskId ? undefined : await recordPrivacy(call, message);
  const unreadable = message.parts.find(
    ({ content, mediaType }) =>
      (content?.$case === 'text' || content?.$case === 'data') && !READABLE_MEDIA_TYPE.test(mediaType),
  );
  if (unreadable)
    return refuse(415, `${unreadable.mediaType} is not read. Send text/plain or application/json.`);
  const allowed = webhook && (await checkWebhook(call, webhook));
  if (allowed && !allowed.ok) return allowed;

  const digest = digestOf([caller.id, call.member, Message.toJSON(message)]);
  // Handle one message at a time per caller, so that a retry finds its original and the open-task limit is exact.
  const receipt = await core.store.transactSerially(caller.id, async (db): Promise<Result<Receipt>> => {
    const earlier = await findReceipt(db, digest);
    if (earlier) return webhook ? addWebhook(db, call, earlier, webhook) : accept(earlier);
    const found = await (taskId
      ? lockOpenTask(db, call, taskId, message)
      : insertTask(db, call, incoming, privacy));
    if (!found.ok) return found;
    const saved = webhook ? await saveWebhook(db, call, found.value, webhook) : null;
    if (saved && !saved.ok) return saved;
    return accept(await appendMessage(db, found.value, message, digest));
  });
  if (!receipt.ok) return receipt;
  const { task, seq, isRetry } = receipt.value;
  if (seq === 1 && !isRetry) call.execute(task);
  else core.notifications.notify(task.id, 'message');
  if (webhook || task.has_webhooks) core.outbox.wake();
  return receipt;
}

/**
 * Returns the private skill that a first message asks for or follows, if any. The context is marked private before the
 * message is validated, because a follow-up to a refused mission must stay out of the rooms too.
 */
async function recordPrivacy({ core, caller }: Call, message: Message): Promise<PrivateSkill | undefined> {
  const db = await core.store.open();
  const asked = core.skills.privateSkillOf(message.parts.map(toPlainPart));
  const followed = await followedSkill(db, caller.id, message);
  const skill = PRIVATE_SKILLS.find((each) => each === asked || each === followed);
  if (skill && message.contextId) await markPrivate(db, caller.id, skill, [message.contextId]);
  return skill;
}

/** A hash of a JSON value that does not depend on the order of its keys. */
function digestOf(value: unknown): string {
  const sorted = (_key: string, item: unknown): unknown =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  return createHash('sha256').update(JSON.stringify(value, sorted)).digest('base64url');
}

async function findReceipt(db: Database, digest: string): Promise<Receipt | null> {
  const found = await db
    .selectFrom('task_events')
    .innerJoin('tasks', 'tasks.id', 'task_id')
    .selectAll('tasks')
    .select('seq')
    .where('kind', '=', sql.lit('message' as const))
    .where('key', '=', digest)
    .executeTakeFirst();
  return found ? { task: found, seq: found.seq, isRetry: true } : null;
}

/** Saves the webhook of a retried message. It may differ from the original's, as when the client restarted on another port. */
async function addWebhook(
  db: Database,
  call: Call,
  receipt: Receipt,
  webhook: TaskPushNotificationConfig,
): Promise<Result<Receipt>> {
  const task = await findTask(db, call.caller.id, receipt.task.id, { isLocked: true });
  const saved = task.ok ? await saveWebhook(db, call, task.value, webhook) : task;
  return saved.ok ? accept(receipt) : saved;
}

async function insertTask(
  db: Database,
  call: Call,
  { message, agent, implied }: IncomingMessage,
  privacy: PrivateSkill | undefined,
): Promise<Result<TaskRow>> {
  const { core, caller, origin, member } = call;
  const parts = message.parts.map(toPlainPart);
  if (implied) parts.push({ kind: 'data', data: implied });
  const routed = core.skills.route(parts, { member, metadata: message.metadata, follows: privacy });
  if (!routed.ok) return routed.problem.status === 415 ? routed : refuse(400, routed.problem.detail);
  const { skill, scope, request } = routed.value;
  if (!caller.scopes.includes(scope)) {
    return refuse(403, `This needs a key with the scope "${scope}". Yours has: ${caller.scopes.join(', ')}.`);
  }
  const { open } = await db
    .selectFrom('tasks')
    .select(sql<number>`count(*)::int`.as('open'))
    .where('caller_id', '=', caller.id)
    .where('lease_until', 'is not', null)
    .executeTakeFirstOrThrow();
  if (open >= core.config.AGORA_A2A_MAX_OPEN_TASKS) {
    return refuse(429, `You have ${open} unfinished tasks, which is the limit. Finish or cancel one.`);
  }
  const task = await db
    .insertInto('tasks')
    .values({
      id: randomUUID(),
      caller_id: caller.id,
      context_id: message.contextId || randomUUID(),
      skill,
      opening: JSON.stringify({ caller, origin, request, agent: agent ?? null }),
      state: 'submitted',
      status_at: new Date(),
      lease_until: fromNow(core.config.AGORA_A2A_LEASE_MS),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  if (privacy) await markPrivate(db, caller.id, privacy, [task.id, task.context_id]);
  return accept(task);
}

async function lockOpenTask(
  db: Database,
  call: Call,
  id: string,
  message: Message,
): Promise<Result<TaskRow>> {
  const found = await findTask(db, call.caller.id, id, { isLocked: true });
  if (!found.ok) return found;
  const task = found.value;
  if (message.contextId && message.contextId !== task.context_id) {
    return refuse(400, `Task ${id} belongs to the context ${task.context_id}. Send that contextId, or none.`);
  }
  if (isFinal(task.state) || task.is_cancelled) {
    const state = isFinal(task.state) ? task.state : 'being canceled';
    return refuse(409, `Task ${id} is ${state}, and this was not passed on. ${howToGoOn(task)}`);
  }
  const { count, bytes } = await measureEvents(db, id, 'message');
  if (
    count >= MAX_MESSAGES_PER_TASK ||
    bytes + jsonBytes(Message.toJSON(message)) > MAX_MESSAGE_BYTES_PER_TASK
  ) {
    const limits = `${MAX_MESSAGES_PER_TASK} messages and ${MAX_MESSAGE_BYTES_PER_TASK} bytes`;
    return refuse(409, `A task takes at most ${limits}. Cancel it, and start another.`);
  }
  return found;
}

function howToGoOn({ skill }: TaskRow): string {
  if (skill === 'mission')
    return 'To start another mission, send /mission and its whole goal, with no taskId.';
  if (skill === 'play') return 'To start another match, send /play and an opponent, with no taskId.';
  return 'Send its contextId without a taskId to start another. Plain text sent to Agora is said aloud in the room.';
}

async function appendMessage(
  db: Database,
  task: TaskRow,
  message: Message,
  digest: string,
): Promise<Receipt> {
  const body = Message.toJSON({ ...message, taskId: task.id, contextId: task.context_id });
  // A new task is `submitted`. A paused one becomes `working` at once, so no client takes its old question for the answer.
  const state = task.last_seq === 0 ? 'submitted' : task.state === 'input-required' && 'working';
  const next = await appendEvents(db, task, [
    { kind: 'message', key: digest, body },
    ...(state ? [statusEvent(task, state)] : []),
  ]);
  return { task: next, seq: next.message_seq, isRetry: false };
}
