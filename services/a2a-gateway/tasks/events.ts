/** Reads and writes a task's events. Everything that a caller sees of a task is built from them. */
import { randomUUID } from 'node:crypto';
import { sql, type Updateable } from 'kysely';
import { z } from 'zod';
import { accept, type Result, refuse } from '#contracts';
import { FINAL_STATES, type Part, type TaskState } from '../skill.ts';
import type { Database, EventRow, Tables, TaskRow } from '../store/tables.ts';
import { STATE_NAMES, toWirePart } from './wire-format.ts';

/** Status updates more than this many events old are deleted. */
export const MAX_KEPT_STATUSES = 1000;
const PAGE_EVENTS = 100;
const PAGE_BYTES = 1024 * 1024;

export type NewEvent = Pick<EventRow, 'kind' | 'key' | 'body'>;

export function isFinal(state: string): boolean {
  return FINAL_STATES.some((final) => final === state);
}

/** Finds one of the caller's tasks. Another caller's task gets the same 404 as an unknown id. */
export async function findTask(
  db: Database,
  callerId: string,
  id: string,
  { isLocked = false } = {},
): Promise<Result<TaskRow>> {
  const query = db.selectFrom('tasks').selectAll().where('id', '=', id).where('caller_id', '=', callerId);
  const task =
    z.guid().safeParse(id).success && (await (isLocked ? query.forUpdate() : query).executeTakeFirst());
  return task ? accept(task) : refuse(404, `You have no task ${id}. The server gives each task its id.`);
}

export function statusEvent(task: TaskRow, state: TaskState, parts: Part[] = []): NewEvent {
  const ids = { messageId: randomUUID(), taskId: task.id, contextId: task.context_id };
  const message = parts.length > 0 ? { ...ids, role: 'ROLE_AGENT', parts: parts.map(toWirePart) } : undefined;
  // Replicas' clocks differ, and a task's time must not run backwards.
  const timestamp = new Date(Math.max(Date.now(), +task.status_at)).toISOString();
  return { kind: 'status', key: state, body: { state: STATE_NAMES[state], message, timestamp } };
}

/** Appends the events, and updates the task's row to match. The transaction must have locked the task. */
export async function appendEvents(db: Database, task: TaskRow, events: NewEvent[]): Promise<TaskRow> {
  const next = { ...task };
  const rows = events.map(({ kind, key, body }) => {
    const seq = ++next.last_seq;
    if (kind === 'message') next.message_seq = seq;
    if (kind === 'status') {
      next.state = key as TaskState;
      next.status_at = new Date((body as { timestamp: string }).timestamp);
    }
    const json = JSON.stringify(body);
    const bytes = Buffer.byteLength(json);
    return { task_id: task.id, seq, kind, key, handled_seq: task.handled_seq, bytes, body: json };
  });
  if (rows.length > 0) await db.insertInto('task_events').values(rows).execute();
  if (next.last_seq > MAX_KEPT_STATUSES && next.status_at !== task.status_at) {
    await db
      .deleteFrom('task_events')
      .where('task_id', '=', task.id)
      .where('kind', '=', 'status')
      .where('seq', '<=', next.last_seq - MAX_KEPT_STATUSES)
      .execute();
  }
  const { state, status_at, last_seq, message_seq, handled_seq, last_report } = next;
  return db
    .updateTable('tasks')
    .set({ state, status_at, last_seq, message_seq, handled_seq, last_report })
    .$if(isFinal(state), (query) => query.set({ lease_until: null }))
    .where('id', '=', task.id)
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Reads one page of status and artifact updates after `afterSeq`. A single oversized update is still returned. */
export async function readUpdates(db: Database, taskId: string, afterSeq: number): Promise<EventRow[]> {
  const { rows } = await sql<EventRow>`
    select * from (
      select *, sum(bytes) over (order by seq) - bytes as bytes_before from task_events
      where task_id = ${taskId} and seq > ${afterSeq} and kind <> 'message' order by seq limit ${PAGE_EVENTS}
    ) page where bytes_before < ${PAGE_BYTES} order by seq`.execute(db);
  return rows;
}

/** Counts a task's events of one kind, and their total size. */
export function measureEvents(
  db: Database,
  taskId: string,
  kind: EventRow['kind'],
): Promise<{ count: number; bytes: number }> {
  return db
    .selectFrom('task_events')
    .select([sql<number>`count(*)::int`.as('count'), sql<number>`coalesce(sum(bytes), 0)::int`.as('bytes')])
    .where('task_id', '=', taskId)
    .where('kind', '=', kind)
    .executeTakeFirstOrThrow();
}

/** The oldest of the caller's messages that the skill has not handled yet. */
export function readInbox(db: Database, task: TaskRow): Promise<EventRow | undefined> {
  const messages = db
    .selectFrom('task_events')
    .selectAll()
    .where('task_id', '=', task.id)
    .where('kind', '=', 'message');
  return messages.where('seq', '>', task.handled_seq).orderBy('seq').limit(1).executeTakeFirst();
}

/** Reads a task and locks its row until the transaction ends. */
export function lockTask(db: Database, id: string): Promise<TaskRow | undefined> {
  return db.selectFrom('tasks').selectAll().where('id', '=', id).forUpdate().executeTakeFirst();
}

export async function updateTask(
  db: Database,
  id: string,
  change: Updateable<Tables['tasks']>,
): Promise<void> {
  await db.updateTable('tasks').set(change).where('id', '=', id).execute();
}
