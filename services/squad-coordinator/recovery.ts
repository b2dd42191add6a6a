/** Detects lost data by comparing MongoDB with the SQUADS log, which copies its events and should never be ahead. */
import { accept, DEFAULT_MISSION_ID, hasMissionEnded, SQUAD_LOG, type StoreLoss } from '#contracts';
import { checkStore, EventLog, errorOf, idsIn, type StoreCheck } from '#kit';
import type { Coordinator } from './coordinator.ts';
import { pauseFor, unstall } from './rules/limits.ts';

const MAX_NAMED_MISSIONS = 10;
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
  await checkStore(coordinator.bus, lostNats(coordinator));
  await checkStore(coordinator.bus, lostMongodb(coordinator));
}

function lostNats({ bus, db }: Coordinator): StoreCheck {
  const log = new EventLog(bus, SQUAD_LOG);
  return {
    service: 'squad-coordinator',
    store: 'nats',
    async detect(): Promise<string | null> {
      const relay = await db.meta.findOne({ _id: 'relay' });
      // The relay saves its position only after it has appended an event, so the log should reach that position.
      if (!relay || (await log.range()).lastSeq >= (relay.logSeq ?? 1)) return null;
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
      return gaps.length > 0 || (await isNewerThanLog(coordinator, previous)) ? describe(gaps) : null;
    },
    async recover(): Promise<void> {
      await db.meta.deleteOne({ _id: 'relay' });
      for (const { missionId, isGone } of await findGaps(coordinator)) {
        if (isGone) continue;
        await pauseRolledBack(coordinator, missionId);
        // The mission's next events reuse the numbers of the lost ones, so without a purge the relay would skip them.
        await new EventLog(bus, SQUAD_LOG).purge(missionId);
      }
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

/** Detects a MongoDB that was set up after the log's last event. This works even when all events have expired. */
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

function describe(gaps: Gap[]): string {
  const named = (title: string, isGone: boolean): string[] => {
    const ids = gaps
      .filter((gap) => gap.isGone === isGone && gap.missionId !== DEFAULT_MISSION_ID)
      .map(({ missionId }) => missionId);
    const more = ids.length > MAX_NAMED_MISSIONS ? ` and ${ids.length - MAX_NAMED_MISSIONS} more` : '';
    return ids.length > 0 ? [`${title}: ${ids.slice(0, MAX_NAMED_MISSIONS).join(', ')}${more}.`] : [];
  };
  return [
    'MongoDB has lost data: it is empty, or older than NATS.',
    'The missions, tasks, files and mail that it lacks are lost. A backup restores them.',
    ...named('Missions of the last 7 days that are gone', true),
    ...named('Missions that are set back, and paused if they were running', false),
  ].join(' ');
}
