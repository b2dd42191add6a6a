/**
 * Deletes a mission. One transaction replaces the mission's document with a tombstone, after which no change to the
 * mission can commit. The rest is erased in idempotent steps, which any replica retries until everything is gone.
 */
import {
  accept,
  ERASE_MISSION_TASK,
  type MissionDeleted,
  missionAccountSchema,
  type Result,
  SQUAD_LOG,
} from '#contracts';
import { ask, EventLog, pause } from '#kit';
import type { Coordinator } from './coordinator.ts';
import { stopForDeletion } from './rules/missions.ts';
import type { Collections } from './store/collections.ts';
import type { Store } from './store/database.ts';
import { unknownMission } from './store/missions.ts';
import { viewOf } from './store/views.ts';

const RETRY_EVERY_MS = 3000;

export async function deleteMission(
  coordinator: Coordinator,
  missionId: string,
): Promise<Result<MissionDeleted>> {
  const { store, db, missions } = coordinator;
  const stopped = await missions.change(missionId, [], ({ squad }) => stopForDeletion(squad));
  if (stopped.ok) await recordDeletion(store, missionId);
  else if (stopped.problem.status !== 404) return stopped;
  const deletion = await db.deletions.findOne({ _id: missionId });
  if (!deletion || (deletion.isComplete && !stopped.ok)) return unknownMission(missionId);
  return accept({ missionId, isComplete: await erase(coordinator, missionId, deletion.account.owner) });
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

/** Returns false if the a2a-gateway is unavailable. Only a mission with an owner can have an A2A task. */
async function erase({ bus, db }: Coordinator, missionId: string, owner: string | null): Promise<boolean> {
  await eraseRecords(db, missionId);
  await new EventLog(bus, SQUAD_LOG).purge(missionId);
  if (owner !== null && !(await ask(bus, ERASE_MISSION_TASK, { missionId })).ok) return false;
  await db.deletions.updateOne({ _id: missionId }, { $set: { isComplete: true } });
  return true;
}

async function eraseRecords(db: Collections, missionId: string): Promise<void> {
  const agentIds = await db.agents.distinct('agentId', { missionId });
  await Promise.all([
    db.transcripts.deleteMany({ agentId: { $in: agentIds } }),
    db.calls.deleteMany({ agentId: { $in: agentIds } }),
    db.effects.deleteMany({ actor: { $in: [missionId, ...agentIds] } }),
    ...[db.tasks, db.messages, db.checkpoints, db.events, db.files, db.chunks, db.baselines, db.fileLogs].map(
      (collection) => collection.deleteMany({ missionId }),
    ),
  ]);
  // Agents are deleted last, because a retry needs their ids to find the transcripts, calls and effects.
  await db.agents.deleteMany({ missionId });
}
