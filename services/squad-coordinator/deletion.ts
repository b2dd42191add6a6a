/**
 * Deletes a mission. One transaction replaces the mission's document with a tombstone, after which no change to the
 * mission can commit. The rest is erased in idempotent steps, which any replica retries until everything is gone.
 */
import type { ClientSession } from 'mongodb';
import {
  accept,
  DEFAULT_MISSION_ID,
  ERASE_MISSION_TASK,
  type MissionDeleted,
  missionAccountSchema,
  type Result,
  SQUAD_LOG,
} from '#contracts';
import { ask, EventLog, pause } from '#kit';
import type { Coordinator } from './coordinator.ts';
import { Relay } from './relay.ts';
import { stopForDeletion } from './rules/missions.ts';
import type { Collections } from './store/collections.ts';
import type { Store } from './store/database.ts';
import { unknownMission } from './store/missions.ts';
import { missionSummary, viewOf } from './store/views.ts';

const RETRY_EVERY_MS = 3000;

export async function deleteMission(
  coordinator: Coordinator,
  missionId: string,
): Promise<Result<MissionDeleted>> {
  if (missionId === DEFAULT_MISSION_ID) return emptyDefaultMission(coordinator);
  const { store, db, missions } = coordinator;
  const stopped = await missions.change(missionId, [], ({ squad }) => stopForDeletion(squad));
  if (stopped.ok) await recordDeletion(store, missionId);
  else if (stopped.problem.status !== 404) return stopped;
  const deletion = await db.deletions.findOne({ _id: missionId });
  if (!deletion || (deletion.isComplete && !stopped.ok)) return unknownMission(missionId);
  return accept({ missionId, isComplete: await erase(coordinator, missionId, deletion.account.owner) });
}

/** Deletes the contents of the default mission, which must always exist. Its limits and spending stay. */
async function emptyDefaultMission({ bus, db, missions }: Coordinator): Promise<Result<MissionDeleted>> {
  const missionId = DEFAULT_MISSION_ID;
  const emptied = await missions.change(missionId, [], async ({ squad, session }) => {
    stopForDeletion(squad);
    await eraseRecords(db, missionId, session);
    Object.assign(squad, { agents: [], tasks: [] });
    const { mission } = squad;
    mission.questions = [];
    squad.events.push({ type: 'agora.squad.mission_changed', data: { mission: missionSummary(mission) } });
    return accept(mission);
  });
  if (!emptied.ok) return emptied;
  // The newest event stays in both stores, because the relay continues from it and the start-up check compares it.
  const { lastSeq } = emptied.value;
  const logSeq = await new Relay(db, bus).upTo(missionId, lastSeq);
  await new EventLog(bus, SQUAD_LOG).purge(missionId, logSeq);
  await db.events.deleteMany({ missionId, ordinal: { $lt: lastSeq } });
  return accept({ missionId, isComplete: true });
}

/** Finishes the deletions that a crash or an unavailable service left incomplete. */
export function keepErasing(coordinator: Coordinator): Promise<void> {
  const { bus, store, db, signal } = coordinator;
  return bus.keep('Finishing deletions', signal, async (_link, linked) => {
    await store.open();
    for await (const { _id, account } of db.deletions.find({ isComplete: false })) {
      if (!linked.aborted) await erase(coordinator, _id, account.owner);
    }
    await pause(RETRY_EVERY_MS, linked);
  });
}

function recordDeletion({ client, db }: Store, missionId: string): Promise<void> {
  return client.withSession((session) =>
    session.withTransaction(async () => {
      const mission = await db.missions.findOneAndDelete({ missionId }, { session });
      if (!mission) return;
      const account = viewOf(missionAccountSchema, mission);
      await db.deletions.insertOne({ _id: missionId, account, isComplete: false }, { session });
    }),
  );
}

/**
 * Erases a deleted mission's data from every store. Returns false if the a2a-gateway could not erase its A2A task,
 * which only a mission with an owner can have.
 */
async function erase({ bus, db }: Coordinator, missionId: string, owner: string | null): Promise<boolean> {
  await eraseRecords(db, missionId);
  await db.events.deleteMany({ missionId });
  await new EventLog(bus, SQUAD_LOG).purge(missionId);
  if (owner !== null && !(await ask(bus, ERASE_MISSION_TASK, { missionId })).ok) return false;
  await db.deletions.updateOne({ _id: missionId }, { $set: { isComplete: true } });
  return true;
}

async function eraseRecords(db: Collections, missionId: string, session?: ClientSession): Promise<void> {
  const options = { session };
  const agentIds = await db.agents.distinct('agentId', { missionId }, options);
  await db.transcripts.deleteMany({ agentId: { $in: agentIds } }, options);
  await db.calls.deleteMany({ agentId: { $in: agentIds } }, options);
  await db.effects.deleteMany({ actor: { $in: [missionId, ...agentIds] } }, options);
  const { tasks, messages, checkpoints, files, chunks, baselines, fileLogs, agents } = db;
  // Agents are deleted last, because a retry needs their ids to find the transcripts, calls and effects.
  for (const collection of [tasks, messages, checkpoints, files, chunks, baselines, fileLogs, agents]) {
    await collection.deleteMany({ missionId }, options);
  }
}
