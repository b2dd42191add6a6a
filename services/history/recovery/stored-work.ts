/** Reads matches and tournaments from Postgres, each with the log position of its latest stored event. */
import { type RawBuilder, sql } from 'kysely';
import type { Bus } from '#kit';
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

/** At start-up, this many of the newest matches and tournaments, and all unfinished ones, are looked up in the logs. */
const NEWEST_CHECKED = 100;

export function isAmongNewest(table: 'matches' | 'tournaments'): RawBuilder<unknown> {
  return sql`id in (select id from ${sql.table(table)} order by started_at desc, id desc limit ${NEWEST_CHECKED})`;
}

export async function storedMatches(db: Database, where: RawBuilder<unknown>): Promise<StoredWork[]> {
  const { rows } = await sql<{ id: string; index: number; seq: string; status: string; event: string }>`
    select id, index, seq, status, event
    from matches join match_events on match_id = id and index = last_index
    where ${where}
  `.execute(db);
  return rows.map(({ id, index, seq, status, event }) => ({
    id,
    index,
    time: JSON.parse(event).time,
    seq: Number(seq),
    isUnfinished: status === 'playing',
  }));
}

export async function storedTournaments(db: Database, where: RawBuilder<unknown>): Promise<StoredWork[]> {
  const rows = await db
    .selectFrom('tournaments')
    .select(['id', 'last_index', 'last_seq', 'settled', 'state'])
    .where(sql<boolean>`${where}`)
    .execute();
  return rows.map(({ id, last_index, last_seq, settled, state }) => ({
    id,
    index: last_index,
    time: state.updated_at,
    seq: Number(last_seq),
    isUnfinished: !settled,
  }));
}

export function unfinishedMatches(db: Database): Promise<StoredWork[]> {
  return storedMatches(db, sql`status = 'playing'`);
}

export function unsettledTournaments(db: Database): Promise<StoredWork[]> {
  return storedTournaments(db, sql`not settled`);
}
