/** Which version of a file each agent knows, and who has changed the file since. */
import { isEqual } from 'es-toolkit';
import { USER } from '#contracts';
import type { AgentRecord, FileRecord, Version } from '../rules/records.ts';
import type { Transaction } from './missions.ts';

const MAX_KEPT_CHANGES = 20;

/** The version on which the agent's next `Write` is based. `base` is null if the agent has never read the file. */
export async function baselineOf(
  { db, session }: Transaction,
  { missionId, agentId }: AgentRecord,
  path: string,
): Promise<{ base: Version; readAs: string | undefined }> {
  const known = await db.baselines.findOne({ missionId, agentId, path }, { session });
  return { base: known?.chunks ?? null, readAs: known?.readAs };
}

/** Records a `Read`. The agent's baseline moves to a newer version only once it has read every page of that version. */
export async function noteRead(
  { db, session }: Transaction,
  { missionId, agentId }: AgentRecord,
  { path, chunks }: FileRecord,
  lines: { first: number; last: number; total: number },
  readAs: string | undefined,
): Promise<void> {
  const key = { missionId, agentId, path };
  const known = await db.baselines.findOne(key, { session });
  const earlier = known?.reading && isEqual(known.reading.chunks, chunks) ? known.reading.lines : 0;
  const reading = { chunks, lines: lines.first <= earlier + 1 ? Math.max(earlier, lines.last) : earlier };
  const baseline = known?.chunks && reading.lines < lines.total ? known.chunks : chunks;
  await db.baselines.updateOne(
    key,
    { $set: { chunks: baseline, reading, readAs } },
    { session, upsert: true },
  );
}

/** Moves the agent's baseline to the version that it wrote, if the write was based on that baseline. */
export async function noteOwnChanges(
  { db, session }: Transaction,
  { missionId, agentId }: AgentRecord,
  changes: readonly { path: string; base: Version; chunks: Version }[],
): Promise<void> {
  if (changes.length === 0) return;
  const updates = changes.map(({ path, base, chunks }) => ({
    updateOne: {
      filter: { missionId, agentId, path, ...(base && chunks && { chunks: base }) },
      update: { $set: { chunks } },
      upsert: base === null,
    },
  }));
  await db.baselines.bulkWrite(updates, { session });
}

export async function logChanges(
  { db, session, squad }: Transaction,
  by: string,
  changes: readonly { path: string; chunks: Version }[],
): Promise<void> {
  const updates = changes.map(({ path, chunks }) => ({
    updateOne: {
      filter: { missionId: squad.mission.missionId, path },
      update: { $push: { changes: { $each: [{ by, chunks }], $slice: -MAX_KEPT_CHANGES } } },
      upsert: true,
    },
  }));
  await db.fileLogs.bulkWrite(updates, { session });
}

/** The names of the others who have changed a file since it was at `base`. */
export async function writersSince(
  { db, session }: Transaction,
  { missionId, agentId }: AgentRecord,
  path: string,
  base: Version,
): Promise<string> {
  const changes = (await db.fileLogs.findOne({ missionId, path }, { session }))?.changes ?? [];
  const since = changes.slice(changes.findLastIndex(({ chunks }) => isEqual(chunks, base)) + 1);
  // The last writer is added for files that were stored before changes were logged.
  const last = await db.files.findOne({ missionId, path }, { session });
  const ids = [...since.map(({ by }) => by), last?.updatedBy ?? agentId].filter((by) => by !== agentId);
  const agents = await db.agents.find({ agentId: { $in: ids } }, { session }).toArray();
  const names = [...agents.map(({ name }) => name), ...(ids.includes(USER) ? ['the user'] : [])];
  return names.join(' and ') || 'you';
}

export async function forgetFile(
  { db, session }: Transaction,
  { missionId, agentId }: AgentRecord,
  path: string,
): Promise<void> {
  await db.baselines.deleteOne({ missionId, agentId, path }, { session });
}
