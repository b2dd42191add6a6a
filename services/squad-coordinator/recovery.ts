/** Detects lost data by comparing MongoDB with NATS's SQUADS log, which copies its events and is never ahead. */
import {
  accept,
  DEFAULT_MISSION_ID,
  hasMissionEnded,
  SQUAD_LOG,
  STORE_MARKS_BUCKET,
  type StoreLoss,
} from '#contracts';
import { Bucket, type Bus, checkStore, EventLog, errorOf, idsIn, natsIdOf, type StoreCheck } from '#kit';
import type { Coordinator } from './coordinator.ts';
import { pauseFor, unstall } from './rules/limits.ts';
import type { Collections } from './store/collections.ts';

const MAX_NAMED_MISSIONS = 10;
const MARK_KEY = 'v1.mongodb';
const ROLLED_BACK =
  'MongoDB lost its latest steps, so it may have ended or spent more than it shows. Resume it to do them again, or cancel it.';

/** A mission whose last event in the log is not in MongoDB. */
interface Gap {
  missionId: string;
  loggedAt: string;
  /** True if MongoDB has no record of the mission, and false if it has an earlier state. */
  isGone: boolean;
}

export async function checkStores(coordinator: Coordinator): Promise<void> {
  const { bus, db } = coordinator;
  const natsId = natsIdOf(bus);
  await checkStore(bus, lostNats(coordinator));
  await db.meta.updateOne({ _id: 'marks' }, { $set: { natsId } }, { upsert: true });
  await checkStore(bus, lostMongodb(coordinator));
}

/** Records in both stores when a mission last changed. Unlike the log's events, that record never expires. */
export async function markChange(bus: Bus, db: Collections, changedAt: string): Promise<void> {
  await db.meta.updateOne({ _id: 'marks' }, { $max: { changedAt } }, { upsert: true });
  await new Bucket(bus, STORE_MARKS_BUCKET).put(MARK_KEY, changedAt);
}

/** A sentence on the period that MongoDB has lost, if its `markChange` time is behind that of NATS. Else null. */
async function lostPeriod({ bus, db }: Coordinator): Promise<string | null> {
  // NATS is read first, because another replica may be writing a newer mark to both stores.
  const until = (await new Bucket(bus, STORE_MARKS_BUCKET).read(MARK_KEY)).value;
  const after = (await db.meta.findOne({ _id: 'marks' }))?.changedAt ?? '';
  if (!until || until <= after) return null;
  return `It lacks what missions did ${after && `after ${after} and `}until ${until}.`;
}

function lostNats({ bus, db }: Coordinator): StoreCheck {
  const log = new EventLog(bus, SQUAD_LOG);
  return {
    service: 'squad-coordinator',
    store: 'nats',
    async detect(): Promise<string | null> {
      const relay = await db.meta.findOne({ _id: 'relay' });
      // The relay saves its position only after it has appended an event, so the log should reach that position.
      const isBehind = relay !== null && (await log.range()).lastSeq < (relay.logSeq ?? 1);
      const knownId = (await db.meta.findOne({ _id: 'marks' }))?.natsId;
      if (!isBehind && (!knownId || knownId === natsIdOf(bus))) return null;
      return 'NATS has lost data: it is empty, or older than MongoDB. Missions are whole and go on. The chat and the changes to keys that NATS lacks are lost, so check `agora key list`.';
    },
    async recover(): Promise<void> {
      // An older log may still hold a mission that has since been deleted.
      for (const id of await idsIn(bus, SQUAD_LOG)) {
        if (await db.deletions.findOne({ _id: id })) await log.purge(id);
      }
      await db.meta.deleteOne({ _id: 'relay' });
    },
  };
}

function lostMongodb(coordinator: Coordinator): StoreCheck {
  const { bus, db } = coordinator;
  return {
    service: 'squad-coordinator',
    store: 'mongodb',
    async detect(previous): Promise<string | null> {
      // The events of a lost mission stay in the log, as the only record of what it spent.
      const gaps = (await findGaps(coordinator)).filter(
        ({ isGone, loggedAt }) => !isGone || !previous || loggedAt > previous.detected_at,
      );
      const period = await lostPeriod(coordinator);
      const isLost = gaps.length > 0 || period !== null || (await isNewerThanLog(coordinator, previous));
      return isLost ? describe(gaps, period) : null;
    },
    async recover(): Promise<void> {
      await db.meta.deleteOne({ _id: 'relay' });
      for (const { missionId, isGone } of await findGaps(coordinator)) {
        if (isGone) continue;
        await pauseRolledBack(coordinator, missionId);
        // The mission's next events reuse the numbers of the lost ones, so without a purge the relay would skip them.
        await new EventLog(bus, SQUAD_LOG).purge(missionId);
      }
      await new Bucket(bus, STORE_MARKS_BUCKET).purge(MARK_KEY);
    },
  };
}

async function findGaps({ bus, db }: Coordinator): Promise<Gap[]> {
  const log = new EventLog(bus, SQUAD_LOG);
  const gaps: Gap[] = [];
  for (const missionId of await idsIn(bus, SQUAD_LOG)) {
    const logged = await log.last(missionId);
    if (!logged) continue;
    const { time, data } = logged.event;
    const stored = await db.events.findOne({ missionId, ordinal: data.seq });
    if (stored?.event.time === time) continue;
    const isGone = !(await db.missions.findOne({ missionId }));
    // Deletions are read last, because another replica may be deleting the mission right now.
    if (!(await db.deletions.findOne({ _id: missionId }))) gaps.push({ missionId, loggedAt: time, isGone });
  }
  return gaps;
}

/** Whether MongoDB was set up after the log's last event, and so has lost data. Used once all events have expired. */
async function isNewerThanLog({ bus, db }: Coordinator, previous: StoreLoss | null): Promise<boolean> {
  const { firstSeq, lastSeq, lastAt } = await new EventLog(bus, SQUAD_LOG).range();
  const setUpAt = (await db.missions.findOne({ missionId: DEFAULT_MISSION_ID }))?.createdAt.getTime() ?? 0;
  const isReported = previous !== null && Date.parse(previous.detected_at) >= setUpAt;
  return firstSeq > lastSeq && lastAt > 0 && lastAt < setUpAt && !isReported;
}

/** The lost steps may have ended the mission, so only its user can decide whether to pay for them again. */
async function pauseRolledBack({ missions }: Coordinator, missionId: string): Promise<void> {
  if (missionId === DEFAULT_MISSION_ID) return;
  const paused = await missions.change(missionId, [], ({ squad: { mission } }) => {
    if (hasMissionEnded(mission.status)) return accept(null);
    unstall(mission);
    pauseFor(mission, { reason: 'user', detail: ROLLED_BACK });
    return accept(null);
  });
  if (!paused.ok) throw errorOf(paused.problem);
}

function describe(gaps: Gap[], period: string | null): string {
  const named = (title: string, isGone: boolean): string[] => {
    const ids = gaps
      .filter((gap) => gap.isGone === isGone && gap.missionId !== DEFAULT_MISSION_ID)
      .map(({ missionId }) => missionId);
    const more = ids.length > MAX_NAMED_MISSIONS ? ` and ${ids.length - MAX_NAMED_MISSIONS} more` : '';
    return ids.length > 0 ? [`${title}: ${ids.slice(0, MAX_NAMED_MISSIONS).join(', ')}${more}.`] : [];
  };
  return [
    'MongoDB has lost data: it is empty, or older than NATS.',
    ...(period ? [period] : []),
    'The missions, tasks, files and mail that it lacks are lost. A backup restores them.',
    ...named('Missions of the last 7 days that are gone', true),
    ...named('Missions that are set back, and paused if they were running', false),
  ].join(' ');
}
