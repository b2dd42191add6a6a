/** Writes the records that the rules changed, and an event for each visible change. */
import { isDeepStrictEqual } from 'node:util';
import type { ClientSession, Collection, Document } from 'mongodb';
import { envelope, type SquadEvent, squadAgentSchema, taskSummarySchema } from '#contracts';
import type { PendingEvent, Squad } from '../rules/squad.ts';
import type { Collections } from './collections.ts';
import { messageSummary, missionSummary, viewOf } from './views.ts';

export type Snapshot = Pick<Squad, 'mission' | 'agents' | 'tasks'>;

interface Difference<Stored> {
  record: Stored;
  /** The fields that changed, with their new values. Null for a new record. */
  fields: Partial<Stored> | null;
}

/** The new and changed records. They are matched by index, since a squad's agents and tasks are only ever appended. */
function differences<Stored extends object>(before: Stored[], after: Stored[]): Difference<Stored>[] {
  return after.flatMap((record, place): Difference<Stored>[] => {
    const old = before[place];
    if (!old) return [{ record, fields: null }];
    const changed = Object.entries(record).filter(([key, value]) => {
      const was = old[key as keyof Stored];
      return value !== was && !isDeepStrictEqual(value, was);
    });
    return changed.length > 0 ? [{ record, fields: Object.fromEntries(changed) as Partial<Stored> }] : [];
  });
}

export function snapshotOf({ mission, agents, tasks }: Squad): Snapshot {
  return structuredClone({ mission, agents, tasks });
}

export async function saveSquad(
  db: Collections,
  session: ClientSession,
  before: Snapshot | null,
  squad: Squad,
): Promise<void> {
  const { mission, now, sent, checkpoints } = squad;
  const agents = differences(before?.agents ?? [], squad.agents);
  const tasks = differences(before?.tasks ?? [], squad.tasks);
  const changedTasks = tasks.filter((task) => isVisible(task, taskSummarySchema.shape));
  for (const { record, fields } of changedTasks) {
    for (const each of [record, fields ?? {}]) Object.assign(each, { updatedAt: now });
  }
  const hasChanged = !before || !isDeepStrictEqual(missionSummary(before.mission), missionSummary(mission));
  if (hasChanged) mission.updatedAt = now;

  // Agents' events go first, so clients know the names in later ones. The mission's goes last, as it may end a stream.
  const pending: PendingEvent[] = [];
  for (const { record } of agents.filter((agent) => isVisible(agent, squadAgentSchema.shape)))
    pending.push({ type: 'agora.squad.agent_changed', data: { agent: viewOf(squadAgentSchema, record) } });
  pending.push(...squad.events);
  for (const { record } of changedTasks)
    pending.push({ type: 'agora.squad.task_changed', data: { task: viewOf(taskSummarySchema, record) } });
  for (const message of sent)
    pending.push({ type: 'agora.squad.message_sent', data: { message: messageSummary(message) } });
  for (const { agentId, checkpointId, automatic, resumePointer } of checkpoints) {
    const data = { agentId, checkpointId, phase: resumePointer.phase, automatic };
    pending.push({ type: 'agora.squad.checkpoint_saved', data });
  }
  if (hasChanged)
    pending.push({ type: 'agora.squad.mission_changed', data: { mission: missionSummary(mission) } });
  const { missionId } = mission;
  const events = pending.map((each) => {
    const ordinal = ++mission.lastSeq;
    return { missionId, ordinal, createdAt: now, event: eventOf(missionId, ordinal, now, each) };
  });

  await write(db.missions, session, 'missionId', differences(before ? [before.mission] : [], [mission]));
  await write(db.agents, session, 'agentId', agents);
  await write(db.tasks, session, 'taskId', tasks);
  if (sent.length > 0) await db.messages.insertMany(sent, { session });
  if (checkpoints.length > 0) await db.checkpoints.insertMany(checkpoints, { session });
  if (events.length > 0) await db.events.insertMany(events, { session });
}

function isVisible({ fields }: Difference<object>, publicShape: object): boolean {
  return fields === null || Object.keys(fields).some((key) => key in publicShape);
}

function eventOf(missionId: string, seq: number, now: Date, { type, data }: PendingEvent): SquadEvent {
  const about = { id: `${missionId}.${seq}`, subject: missionId, time: now.toISOString() };
  return { ...envelope('squad-coordinator', about), type, data: { seq, ...data } } as SquadEvent;
}

async function write<Stored extends Document>(
  collection: Collection<Stored>,
  session: ClientSession,
  id: keyof Stored & string,
  changes: Difference<Stored>[],
): Promise<void> {
  if (changes.length === 0) return;
  const operations = changes.map(({ record, fields }) =>
    fields
      ? { updateOne: { filter: { [id]: record[id] }, update: { $set: fields } } }
      : { insertOne: { document: { ...record } } },
  );
  await (collection as unknown as Collection).bulkWrite(operations, { session });
}
