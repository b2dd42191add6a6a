import { type ListTasksRequest, type ListTasksResponse, Task, taskStateToJSON } from '@a2a-js/sdk';
import { sql } from 'kysely';
import { z } from 'zod';
import { accept, type Result, refuse } from '#contracts';
import { jsonBytes } from '#kit';
import type { Database, TaskRow } from '../store/tables.ts';
import { readSnapshot } from './snapshot.ts';
import { stateNamed } from './wire-format.ts';

const DEFAULT_PAGE_SIZE = 50;
/** A page ends early once its tasks exceed this size. */
const MAX_PAGE_BYTES = 4 * 1024 * 1024;

const tokenSchema = z.tuple([z.iso.datetime().regex(/^[12]/), z.guid()]);

/** The caller's own tasks, newest status first. */
export async function listTasks(
  db: Database,
  callerId: string,
  request: ListTasksRequest,
): Promise<Result<ListTasksResponse>> {
  const { contextId, status, pageToken, pageSize = DEFAULT_PAGE_SIZE, statusTimestampAfter } = request;
  const place = tokenSchema.safeParse(Buffer.from(pageToken, 'base64url').toString().split(' ')).data;
  if (pageToken && !place) return refuse(400, "pageToken: use the last page's nextPageToken, unchanged");

  let matching = db.selectFrom('tasks').where('caller_id', '=', callerId);
  if (contextId) matching = matching.where('context_id', '=', contextId);
  if (status) matching = matching.where(sql`state`, '=', stateNamed(taskStateToJSON(status)) ?? '');
  if (statusTimestampAfter) matching = matching.where('status_at', '>=', new Date(statusTimestampAfter));
  const { total } = await matching.select(sql<number>`count(*)::int`.as('total')).executeTakeFirstOrThrow();
  if (place) matching = matching.where(sql<boolean>`(status_at, id) < (${place[0]}, ${place[1]})`);
  const rows = await matching
    .selectAll()
    .orderBy('status_at', 'desc')
    .orderBy('id', 'desc')
    .limit(pageSize + 1)
    .execute();

  const view = { historyLength: request.historyLength, hasArtifacts: request.includeArtifacts ?? false };
  const tasks: Task[] = [];
  let bytes = 0;
  for (const row of rows.slice(0, pageSize)) {
    const task = await readSnapshot(db, row, view);
    tasks.push(task);
    bytes += jsonBytes(Task.toJSON(task));
    if (bytes > MAX_PAGE_BYTES) break;
  }
  const last = rows.length > tasks.length ? rows[tasks.length - 1] : undefined;
  const next = last ? Buffer.from(`${last.status_at.toISOString()} ${last.id}`).toString('base64url') : '';
  return accept({ tasks, nextPageToken: next, pageSize, totalSize: total });
}

export function latestTaskOf(
  db: Database,
  callerId: string,
  contextId: string,
): Promise<TaskRow | undefined> {
  return db
    .selectFrom('tasks')
    .selectAll()
    .where('caller_id', '=', callerId)
    .where('context_id', '=', contextId)
    .orderBy('opened_at', 'desc')
    .limit(1)
    .executeTakeFirst();
}
