/** Postgres lacks events that history has acknowledged. The logs are read again from their start. */
import { sql } from 'kysely';
import {
  LONG_TEXT_LOG,
  type LogSpec,
  MATCH_LOG,
  RESULT_LOG,
  type StoreLoss,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
  VOID_LOG,
} from '#contracts';
import { type Bus, DeadLetterQueue, EventLog, LogConsumer, type StoreCheck } from '#kit';
import type { Database } from '../store/tables.ts';
import { endMatches, endTournaments } from './end-work.ts';
import {
  isAmongNewest,
  NOT_IN_LOG,
  type Stores,
  storedMatches,
  unfinishedMatches,
  unsettledTournaments,
} from './stored-work.ts';

/** How far to look back for an event that left a row, past junk and what was set aside. */
const MAX_LOOK_BACK = 100;
const REASON = 'Postgres lost its later events, and the log no longer has them.';

interface Copy {
  spec: LogSpec<unknown>;
  lacksAcknowledged(stores: Stores): Promise<boolean>;
}

/** `rowOf` gives the query for an event's row, or null for an event that leaves none. */
function copyOf<Event>(spec: LogSpec<Event>, rowOf: (event: Event) => ReturnType<typeof sql> | null): Copy {
  return {
    spec,
    // Every event is stored before it is acknowledged, so an older Postgres lacks the latest of them.
    async lacksAcknowledged({ bus, db }): Promise<boolean> {
      const log = new EventLog(bus, spec);
      const acknowledgedSeq = await new LogConsumer(bus, spec, 'history').acknowledgedSeq();
      const setAside = await setAsideSeqs(bus, spec);
      const lowestSeq = Math.max(1, (await log.range()).firstSeq, acknowledgedSeq - MAX_LOOK_BACK);
      for (let seq = acknowledgedSeq; seq >= lowestSeq; seq--) {
        const found = setAside.includes(seq) ? null : await log.next('*', seq - 1);
        const query = found?.seq === seq ? rowOf(found.event) : null;
        if (query) return (await query.execute(db)).rows.length === 0;
      }
      return false;
    },
  };
}

const COPIES = [
  copyOf(VOID_LOG, ({ data, time }) => sql`select from voids where id = ${data.id} and time >= ${time}`),
  copyOf(
    MATCH_LOG,
    ({ data }) =>
      sql`select from matches where id = ${data.match_id} and (last_index >= ${data.index} or status <> 'playing')`,
  ),
  copyOf(
    TOURNAMENT_LOG,
    ({ data }) =>
      sql`select from tournaments where id = ${data.tournament_id} and last_index >= ${data.index}`,
  ),
  copyOf(RESULT_LOG, ({ type, data }) =>
    type === 'agora.result.graded' ? sql`select from gradings where match_id = ${data.match_id}` : null,
  ),
  copyOf(UNUSED_CALL_LOG, ({ data }) => sql`select from unused_calls where attempt_id = ${data.attempt.id}`),
  copyOf(
    LONG_TEXT_LOG,
    ({ data }) =>
      sql`select from text_chunks where attempt_id = ${data.attempt_id} and index = ${data.index}`,
  ),
];

export function lostPostgres(stores: Stores): StoreCheck {
  const { bus, db } = stores;
  return {
    service: 'history',
    store: 'postgres',
    async detect(previous): Promise<string | null> {
      const gaps = await Promise.all(COPIES.map((copy) => copy.lacksAcknowledged(stores)));
      const isLost = gaps.includes(true) || (await lacksLastPurged(stores, previous));
      return isLost ? describe(bus) : null;
    },
    async recover(): Promise<void> {
      const matches = await absentFrom(new EventLog(bus, MATCH_LOG), await unfinishedMatches(db));
      const tournaments = await absentFrom(new EventLog(bus, TOURNAMENT_LOG), await unsettledTournaments(db));
      await endMatches(stores, matches, REASON);
      await endTournaments(stores, tournaments, REASON);
      for (const { spec } of COPIES) await new LogConsumer(bus, spec, 'history').rewind();
    },
  };
}

/** Retention may have left no event to look for. It purges only what was stored, so Postgres must have the last. */
async function lacksLastPurged({ bus, db }: Stores, previous: StoreLoss | null): Promise<boolean> {
  const { firstSeq, lastSeq } = await new EventLog(bus, MATCH_LOG).range();
  // After a loss that has been reported, the purged events are known to be missing.
  if (firstSeq <= lastSeq || (previous && previous.detected_at >= (await createdAt(db)))) return false;
  const setAside = await setAsideSeqs(bus, MATCH_LOG);
  let purgedSeq = lastSeq;
  while (setAside.includes(purgedSeq)) purgedSeq--;
  // As a rule one of the newest matches has it, which spares reading the whole table.
  const newest = await storedMatches(db, isAmongNewest('matches'));
  if (purgedSeq === 0 || newest.some(({ seq }) => seq >= purgedSeq || seq === NOT_IN_LOG)) return false;
  return (await storedMatches(db, sql`seq >= ${purgedSeq}`)).length === 0;
}

async function setAsideSeqs(bus: Bus, { stream }: LogSpec<unknown>): Promise<number[]> {
  return (await new DeadLetterQueue(bus).of(stream, 'history')).map(({ value }) => value.seq);
}

async function createdAt(db: Database): Promise<string> {
  const { rows } = await sql<{ time: string }>`select min(timestamp) as time from kysely_migration`.execute(
    db,
  );
  return rows[0]?.time ?? '';
}

async function absentFrom<Event>(log: EventLog<Event>, work: { id: string }[]): Promise<string[]> {
  const absent: string[] = [];
  for (const { id } of work) if (!(await log.next(id, 0))) absent.push(id);
  return absent;
}

async function describe(bus: Bus): Promise<string> {
  const log = new EventLog(bus, MATCH_LOG);
  const isPurged = (await log.range()).firstSeq > 1;
  const oldest = await log.next('*', 0);
  return [
    'Postgres has lost data: it is empty, or older than NATS.',
    'History is rebuilt from the matches, grades and tournaments that NATS holds.',
    isPurged
      ? `NATS holds no match${oldest ? ` from before ${oldest.event.time}` : ''}, so the earlier ones that Postgres lacks are lost.`
      : 'NATS still holds every match.',
    'The A2A tasks that Postgres lacks are lost. A backup restores them.',
  ].join(' ');
}
