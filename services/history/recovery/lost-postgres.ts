/** Recovers when Postgres lacks events that history has acknowledged, by reading the logs again from their start. */
import { sql } from 'kysely';
import {
  ANSWER_LOG,
  EXAM_LOG,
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
import { endExams, endMatches, endTournaments } from './end-work.ts';
import {
  isAmongNewest,
  NOT_IN_LOG,
  type Stores,
  storedMatches,
  unfinishedMatches,
  unsettledIn,
} from './stored-work.ts';

/** How many messages to search backwards for an event that has a row, skipping unreadable ones and dead letters. */
const MAX_LOOK_BACK = 100;
const REASON = 'Postgres lost its later events, and the log no longer has them.';

interface StoredLog {
  spec: LogSpec<unknown>;
  lacksAcknowledged(stores: Stores): Promise<boolean>;
}

/** Builds the check that Postgres has a log's events. `rowOf` gives the query for an event's row, or null if it has none. */
function storedLog<Event>(
  spec: LogSpec<Event>,
  rowOf: (event: Event) => ReturnType<typeof sql> | null,
): StoredLog {
  return {
    spec,
    // Every event is stored before it is acknowledged, so it is enough to look for the latest acknowledged one.
    async lacksAcknowledged({ bus, db }): Promise<boolean> {
      const log = new EventLog(bus, spec);
      const acknowledgedSeq = await new LogConsumer(bus, spec, 'history').acknowledgedSeq();
      const deadLetters = await deadLetterSeqs(bus, spec);
      const lowestSeq = Math.max(1, (await log.range()).firstSeq, acknowledgedSeq - MAX_LOOK_BACK);
      for (let seq = acknowledgedSeq; seq >= lowestSeq; seq--) {
        const found = deadLetters.includes(seq)
          ? null
          : await log.next(spec.hasNestedIds ? '>' : '*', seq - 1);
        const query = found?.seq === seq ? rowOf(found.event) : null;
        if (query) return (await query.execute(db)).rows.length === 0;
      }
      return false;
    },
  };
}

const STORED_LOGS = [
  storedLog(VOID_LOG, ({ data, time }) => sql`select from voids where id = ${data.id} and time >= ${time}`),
  storedLog(
    MATCH_LOG,
    ({ data }) =>
      sql`select from matches where id = ${data.match_id} and (last_index >= ${data.index} or status <> 'playing')`,
  ),
  storedLog(
    TOURNAMENT_LOG,
    ({ data }) =>
      sql`select from tournaments where id = ${data.tournament_id} and last_index >= ${data.index}`,
  ),
  storedLog(
    EXAM_LOG,
    ({ data }) => sql`select from exams where id = ${data.exam_id} and last_index >= ${data.index}`,
  ),
  storedLog(ANSWER_LOG, ({ type, data }) => {
    if (type === 'agora.answer.withdrawn') return null;
    return type === 'agora.answer.scored'
      ? sql`select from exam_answers where (exam_id, number, agent) = (${data.exam_id}, ${data.number}, ${data.agent})`
      : sql`select from exam_unscored_calls where attempt_id = ${data.attempt.id}`;
  }),
  storedLog(RESULT_LOG, ({ type, data }) =>
    type === 'agora.result.graded' ? sql`select from gradings where match_id = ${data.match_id}` : null,
  ),
  storedLog(
    UNUSED_CALL_LOG,
    ({ data }) => sql`select from unused_calls where attempt_id = ${data.attempt.id}`,
  ),
  storedLog(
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
      const gaps = await Promise.all(STORED_LOGS.map((stored) => stored.lacksAcknowledged(stores)));
      const isLost = gaps.includes(true) || (await lacksLastPurged(stores, previous));
      return isLost ? describe(bus) : null;
    },
    async recover(): Promise<void> {
      const matches = await absentFrom(new EventLog(bus, MATCH_LOG), await unfinishedMatches(db));
      const tournaments = await absentFrom(
        new EventLog(bus, TOURNAMENT_LOG),
        await unsettledIn(db, 'tournaments'),
      );
      const exams = await absentFrom(new EventLog(bus, EXAM_LOG), await unsettledIn(db, 'exams'));
      await endMatches(stores, matches, REASON);
      await endTournaments(stores, tournaments, REASON);
      await endExams(stores, exams, REASON);
      for (const { spec } of STORED_LOGS) await new LogConsumer(bus, spec, 'history').rewind();
    },
  };
}

/** Detects a loss when retention has emptied the log. Only stored events are purged, so Postgres must have the last. */
async function lacksLastPurged({ bus, db }: Stores, previous: StoreLoss | null): Promise<boolean> {
  const { firstSeq, lastSeq } = await new EventLog(bus, MATCH_LOG).range();
  // After a loss that has been reported, the purged events are known to be missing.
  if (firstSeq <= lastSeq || (previous && previous.detected_at >= (await createdAt(db)))) return false;
  const deadLetters = await deadLetterSeqs(bus, MATCH_LOG);
  let purgedSeq = lastSeq;
  while (deadLetters.includes(purgedSeq)) purgedSeq--;
  // That event usually belongs to one of the newest matches, so look there before scanning the whole table.
  const newest = await storedMatches(db, isAmongNewest('matches'));
  if (purgedSeq === 0 || newest.some(({ seq }) => seq >= purgedSeq || seq === NOT_IN_LOG)) return false;
  return (await storedMatches(db, sql`seq >= ${purgedSeq}`)).length === 0;
}

async function deadLetterSeqs(bus: Bus, { stream }: LogSpec<unknown>): Promise<number[]> {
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
    'History is rebuilt from the matches, grades, tournaments and exams that NATS holds.',
    isPurged
      ? `NATS holds no match${oldest ? ` from before ${oldest.event.time}` : ''}, so the earlier ones that Postgres lacks are lost.`
      : 'NATS still holds every match.',
    'The A2A tasks that Postgres lacks are lost. A backup restores them.',
  ].join(' ');
}
