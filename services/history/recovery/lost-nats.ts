/** Recovers when NATS lacks events that Postgres has. Finished matches are kept, and running ones are cancelled. */
import { uniqBy } from 'es-toolkit';
import { sql } from 'kysely';
import { EXAM_LOG, type LogSpec, MATCH_LOG, RESULT_LOG, TOURNAMENT_LOG } from '#contracts';
import { type Bus, EventLog, idsIn, LogConsumer, natsIdOf, type StoreCheck } from '#kit';
import type { StateTable } from '../store/latest-states.ts';
import { announce, completeMatches } from '../store/record-events.ts';
import { endExams, endMatches, endTournaments } from './end-work.ts';
import {
  isAmongNewest,
  NOT_IN_LOG,
  type StoredWork,
  type Stores,
  storedMatches,
  storedStates,
  unfinishedMatches,
} from './stored-work.ts';

const REASON = 'NATS lost its events.';

type Missing = Record<'matches' | StateTable, StoredWork[]>;
type LoggedEvent = { time: string; data: { index: number } };

export function lostNats(stores: Stores): StoreCheck {
  return {
    service: 'history',
    store: 'nats',
    async detect(): Promise<string | null> {
      const missing = await findMissing(stores);
      const known = await stores.db
        .selectFrom('store_marks')
        .select('value')
        .where('name', '=', 'nats_id')
        .execute();
      const isReplaced = known.some(({ value }) => value !== natsIdOf(stores.bus));
      return isReplaced || Object.values(missing).flat().length > 0 ? describe(missing) : null;
    },
    async recover(): Promise<void> {
      const { bus, db } = stores;
      const { matches, tournaments, exams } = await findMissing(stores);
      const tournamentIds = idsOf(tournaments);
      const theirMatches = await storedMatches(
        db,
        sql`status = 'playing' and tournament_id = any(${tournamentIds}::uuid[])`,
      );
      const outdated = await missingFrom(bus, MATCH_LOG, await aheadOfLog(stores));
      const matchIds = [...new Set(idsOf([...matches, ...theirMatches, ...outdated]))];
      await endMatches(stores, matchIds, REASON);
      await endTournaments(stores, tournamentIds, REASON);
      await endExams(stores, idsOf(exams), REASON);
      await announceUngraded(stores);
      // Forget these events' sequence numbers, because NATS will reuse them for other events.
      await sql`update match_events set seq = ${NOT_IN_LOG} where match_id = any(${matchIds}::uuid[])`.execute(
        db,
      );
    },
  };
}

/** Lets a later check notice an empty NATS, even if no match has been played. */
export async function storeNatsId({ bus, db }: Stores): Promise<void> {
  await sql`
    insert into store_marks values ('nats_id', ${natsIdOf(bus)}) on conflict (name) do update set value = excluded.value
  `.execute(db);
}

async function findMissing({ bus, db }: Stores): Promise<Missing> {
  const matches = [...(await unfinishedMatches(db)), ...(await storedMatches(db, isAmongNewest('matches')))];
  const statesIn = (table: StateTable): Promise<StoredWork[]> =>
    storedStates(db, table, sql`not settled or ${isAmongNewest(table)}`);
  return {
    matches: await missingFrom(bus, MATCH_LOG, matches),
    tournaments: await missingFrom(bus, TOURNAMENT_LOG, await statesIn('tournaments')),
    exams: await missingFrom(bus, EXAM_LOG, await statesIn('exams')),
  };
}

/** The matches that are in a restored log, but continued after the backup of that log was taken. */
async function aheadOfLog({ bus, db }: Stores): Promise<StoredWork[]> {
  const storedSeq = await new LogConsumer(bus, MATCH_LOG, 'history').acknowledgedSeq();
  const ids = await idsIn(bus, MATCH_LOG);
  return storedMatches(db, sql`id::text = any(${ids}::text[]) and seq > ${storedSeq}`);
}

/** The work whose latest stored event is no longer at its place in the log, and was not purged by retention. */
async function missingFrom(bus: Bus, spec: LogSpec<LoggedEvent>, work: StoredWork[]): Promise<StoredWork[]> {
  const log = new EventLog(bus, spec);
  const missing: StoredWork[] = [];
  for (const each of uniqBy(work, ({ id }) => id)) {
    if (each.seq !== NOT_IN_LOG && !(await isLogged(log, each))) missing.push(each);
  }
  // Read the log's range after the lookups, since another replica may be purging old events meanwhile.
  const { firstSeq } = await log.range();
  return missing.filter(({ seq }) => seq >= firstSeq);
}

async function isLogged(log: EventLog<LoggedEvent>, { id, index, time, seq }: StoredWork): Promise<boolean> {
  const found = await log.next(id, seq - 1);
  return found?.event.data.index === index && found.event.time === time;
}

/** Announces the ungraded matches again, since the analyst's queue was lost with NATS. */
async function announceUngraded({ bus, db }: Stores): Promise<void> {
  const isUngraded = sql<boolean>`not exists (select from gradings where match_id = matches.id)`;
  const results = new EventLog(bus, RESULT_LOG);
  for (const summary of await completeMatches(db, isUngraded)) await announce(results, summary, bus.log);
}

function idsOf(work: StoredWork[]): string[] {
  return work.map(({ id }) => id);
}

function describe({ matches, tournaments, exams }: Missing): string {
  const running = (work: StoredWork[]): number => work.filter(({ isUnfinished }) => isUnfinished).length;
  return [
    'NATS has lost data: it is empty, or older than Postgres.',
    'History keeps every match and exam answer that it had stored.',
    `Work that cannot go on is cancelled (matches: ${running(matches)}, tournaments: ${running(tournaments)}, exams: ${running(exams)}).`,
    'The chat and the changes to keys that NATS lacks are lost, so check `agora key list`. A backup restores them.',
  ].join(' ');
}
