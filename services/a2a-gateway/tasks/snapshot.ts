/** Builds A2A tasks and stream items from stored events. */
import { Artifact, Message, type StreamResponse, type Task, TaskStatus } from '@a2a-js/sdk';
import { sql } from 'kysely';
import type { Database, EventRow, TaskRow } from '../store/tables.ts';
import { STATE_NAMES } from './wire-format.ts';

const MAX_HISTORY_MESSAGES = 200;
const MAX_HISTORY_BYTES = 2 * 1024 * 1024;

export interface View {
  /** Show the task as it was after this event. Defaults to the row's `last_seq`. */
  seq?: number;
  historyLength?: number | undefined;
  hasArtifacts?: boolean;
}

export async function readSnapshot(db: Database, task: TaskRow, view: View = {}): Promise<Task> {
  const { seq = task.last_seq, historyLength = MAX_HISTORY_MESSAGES, hasArtifacts = true } = view;
  const events = sql`task_events where task_id = ${task.id} and seq <= ${seq}`;
  const { rows } = await sql<Pick<EventRow, 'kind' | 'body'>>`
    select kind, body from (
      select *, sum(bytes) over (order by seq desc) as bytes_since, row_number() over (order by seq desc) as age
      from ${events} and kind <> 'artifact'
      union all
      select *, 0, 0 from ${events} and kind = 'artifact' and ${hasArtifacts}::boolean
    ) kept
    where (bytes_since <= ${MAX_HISTORY_BYTES} and ${historyLength > 0}::boolean) or age = 0
      or seq = (select max(seq) from ${events} and kind = 'status')
    order by seq`.execute(db);
  const history = rows.flatMap(({ kind, body }) => {
    if (kind === 'artifact') return [];
    return kind === 'message' ? Message.fromJSON(body) : (TaskStatus.fromJSON(body).message ?? []);
  });
  const status = rows.findLast(({ kind }) => kind === 'status')?.body ?? { state: STATE_NAMES.working };
  return {
    id: task.id,
    contextId: task.context_id,
    status: TaskStatus.fromJSON(status),
    artifacts: rows.filter(({ kind }) => kind === 'artifact').map(({ body }) => Artifact.fromJSON(body)),
    history: history.slice(Math.max(0, history.length - Math.min(historyLength, MAX_HISTORY_MESSAGES))),
    metadata: undefined,
  };
}

export function toStreamItem(task: TaskRow, { kind, body }: EventRow): StreamResponse {
  const about = { taskId: task.id, contextId: task.context_id, metadata: undefined };
  if (kind === 'status') {
    return { payload: { $case: 'statusUpdate', value: { ...about, status: TaskStatus.fromJSON(body) } } };
  }
  const value = { ...about, artifact: Artifact.fromJSON(body), append: false, lastChunk: true };
  return { payload: { $case: 'artifactUpdate', value } };
}
