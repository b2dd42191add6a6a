/** Stores a skill's report. This is the only way in which an executor changes a task's state. */

import { jsonBytes } from '#kit';
import type { Artifact, Part, Report } from '../skill.ts';
import type { Database, TaskRow } from '../store/tables.ts';
import {
  appendEvents,
  isFinal,
  lockTask,
  measureEvents,
  type NewEvent,
  statusEvent,
  updateTask,
} from './events.ts';
import type { Lease } from './leases.ts';
import { toWirePart } from './wire-format.ts';

const MAX_STATUS_BYTES = 256 * 1024;
const MAX_ARTIFACT_BYTES_PER_TASK = 16 * 1024 * 1024;
const MAX_ARTIFACTS_PER_TASK = 1000;
const TOO_LARGE: Part[] = [{ kind: 'text', text: 'This was left out: it is more than a task can hold.' }];

/**
 * Stores a report, within the caller's transaction. Writes nothing and returns null if the lease is lost or the task is
 * final.
 */
export async function writeReport(
  db: Database,
  { id, epoch }: Lease,
  reportId: string,
  report: Report,
): Promise<TaskRow | null> {
  const task = await lockTask(db, id);
  if (task?.epoch !== epoch) return null;
  if (task.last_report === reportId) return task;
  if (isFinal(task.state)) return null;

  const { state, parts = [], artifacts = [], memory, handled } = report;
  if (memory !== undefined) await updateTask(db, id, { memory: JSON.stringify(memory) });
  const events = artifacts.length > 0 ? await replaceArtifacts(db, id, artifacts) : [];
  if (state || parts.length > 0) {
    const present = task.state === 'submitted' ? 'working' : task.state;
    events.push(statusEvent(task, state ?? present, jsonBytes(parts) > MAX_STATUS_BYTES ? TOO_LARGE : parts));
  }
  const handled_seq = Math.max(task.handled_seq, handled?.seq ?? 0);
  return appendEvents(db, { ...task, handled_seq, last_report: reportId }, events);
}

async function replaceArtifacts(db: Database, taskId: string, artifacts: Artifact[]): Promise<NewEvent[]> {
  const byId = new Map(artifacts.map((artifact) => [artifact.id, artifact]));
  await db
    .deleteFrom('task_events')
    .where('task_id', '=', taskId)
    .where('kind', '=', 'artifact')
    .where('key', 'in', [...byId.keys()])
    .execute();
  const held = await measureEvents(db, taskId, 'artifact');
  let freeBytes = MAX_ARTIFACT_BYTES_PER_TASK - held.bytes;
  return [...byId.values()].slice(0, MAX_ARTIFACTS_PER_TASK - held.count).map(({ id, parts, ...about }) => {
    const kept = jsonBytes(parts) <= freeBytes ? parts : TOO_LARGE;
    freeBytes -= jsonBytes(kept);
    return { kind: 'artifact', key: id, body: { artifactId: id, ...about, parts: kept.map(toWirePart) } };
  });
}
