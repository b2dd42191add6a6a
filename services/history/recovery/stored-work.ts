/** Reads matches, tournaments and exams from Postgres, each with the log position of its latest stored event. */
import { type RawBuilder, sql } from 'kysely';
import type { Bus } from '#kit';
import type { StateTable } from '../store/latest-states.ts';
import type { Database } from '../store/tables.ts';

export interface Stores {
  bus: Bus;
  db: Database;
}

export interface StoredWork {
  id: string;
  index: number;
  time: string;
  seq: number;
  isUnfinished: boolean;
}

/** The `seq` of an event that is known not to be in the log. */
export const NOT_IN_LOG = 0;

/** At start-up, this many of the newest of each kind of work, and all unfinished ones, are looked up in the logs. */
const NEWEST_CHECKED = 100;

export function isAmongNewest(table: 'matches' | StateTable): RawBuilder<unknown> {
  return sql`id in (select id from ${sql.table(table)} order by started_at desc, id desc limit ${NEWEST_CHECKED})`;
}

export async function storedMatches(db: Database, where: RawBuilder<unknown>): Promise<StoredWork[]> {
  const { rows } = await sql<Omit<StoredWork, 'time'> & { event: string }>`
    select id, index, seq::float8, status = 'playing' as "isUnfinished", event
    from matches join match_events on match_id = id and index = last_index
    where ${where}
  `.execute(db);
  return rows.map(({ event, ...work }) => ({ ...work, time: JSON.parse(event).time }));
}

export async function storedStates(
  db: Database,
  table: StateTable,
  where: RawBuilder<unknown>,
): Promise<StoredWork[]> {
  const { rows } = await sql<Omit<StoredWork, 'time'> & { state: { updated_at: string } }>`
    select id, last_index as index, last_seq::float8 as seq, not settled as "isUnfinished", state
    from ${sql.table(table)} where ${where}
  `.execute(db);
  return rows.map(({ state, ...work }) => ({ ...work, time: state.updated_at }));
}

export function unfinishedMatches(db: Database): Promise<StoredWork[]> {
  return storedMatches(db, sql`status = 'playing'`);
}

export function unsettledIn(db: Database, table: StateTable): Promise<StoredWork[]> {
  return storedStates(db, table, sql`not settled`);
}
