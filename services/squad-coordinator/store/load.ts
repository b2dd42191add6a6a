import { randomUUID } from 'node:crypto';
import type { ClientSession, Filter } from 'mongodb';
import { DEFAULT_MISSION_ID, OPEN_TASK_STATUSES } from '#contracts';
import type { AgentRecord, MissionRecord, TaskRecord } from '../rules/records.ts';
import type { Squad } from '../rules/squad.ts';
import type { Collections } from './collections.ts';

export function emptySquad(mission: MissionRecord): Squad {
  return {
    now: new Date(),
    newId: randomUUID,
    mission,
    agents: [],
    tasks: [],
    sent: [],
    checkpoints: [],
    events: [],
  };
}

/** Loads a mission's agents and tasks. For the default mission, only those in use and the `relatedIds`. */
export async function loadSquad(
  db: Collections,
  session: ClientSession,
  mission: MissionRecord,
  relatedIds: readonly string[],
): Promise<Squad> {
  const { missionId } = mission;
  const options = { session, sort: { ordinal: 1 }, projection: { _id: 0, result: 0 } } as const;
  const findTasks = (filter: Filter<TaskRecord>): Promise<TaskRecord[]> =>
    db.tasks.find({ missionId, ...filter }, options).toArray();
  if (missionId !== DEFAULT_MISSION_ID) {
    const agents = await db.agents.find({ missionId }, options).toArray();
    return { ...emptySquad(mission), agents, tasks: await findTasks({}) };
  }

  const tasks = await findTasks({
    $or: [{ status: { $in: OPEN_TASK_STATUSES } }, { taskId: { $in: relatedIds } }],
  });
  for (let added = tasks; added.length > 0; tasks.push(...added)) {
    const known = new Set(tasks.map(({ taskId }) => taskId));
    const missing = added.flatMap(({ dependsOn }) => dependsOn).filter((taskId) => !known.has(taskId));
    added = missing.length > 0 ? await findTasks({ taskId: { $in: missing } }) : [];
  }
  const referred = [...relatedIds, ...tasks.flatMap(({ assignedTo }) => assignedTo ?? [])];
  const isLive: Filter<AgentRecord> = { status: { $in: ['idle', 'working', 'waiting'] } };
  const wanted = { missionId, $or: [isLive, { agentId: { $in: referred } }] };
  const agents = await db.agents.find(wanted, options).toArray();
  return { ...emptySquad(mission), agents, tasks };
}
