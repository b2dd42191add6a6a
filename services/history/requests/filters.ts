/** A filter that names something unknown is refused, since an empty answer would hide the typo. */
import { sql } from 'kysely';
import {
  type HistoryQuery,
  type Refusal,
  ROSTER_BUCKET,
  refuse,
  rosterOf,
  TOURNAMENT_LOG,
  unknownTournament,
} from '#contracts';
import { Bucket, type Bus, EventLog } from '#kit';
import type { Database } from '../store/tables.ts';
import { readTournament } from '../store/tournaments.ts';

/** Refuses a filter that names an unknown agent or tournament, or else returns null. Only the first page is checked. */
export async function checkFilters(
  db: Database,
  bus: Bus,
  { agent, tournament = [], cursor }: Pick<HistoryQuery, 'agent' | 'tournament' | 'cursor'>,
): Promise<Refusal | null> {
  if (cursor) return null;
  for (const id of tournament) {
    const isKnown = (await readTournament(db, id)) ?? (await new EventLog(bus, TOURNAMENT_LOG).last(id));
    if (!isKnown) return unknownTournament(id);
  }
  if (!agent || (await hasPlayed(db, agent))) return null;
  const ids = rosterOf(await new Bucket(bus, ROSTER_BUCKET).values()).map(({ id }) => id);
  if (ids.includes(agent)) return null;
  return refuse(
    404,
    `There is no agent "${agent}" in history or on the roster. The roster has: ${ids.join(', ')}.`,
  );
}

async function hasPlayed(db: Database, agent: string): Promise<boolean> {
  // The `order by` makes Postgres use each column's index.
  const { rows } = await sql`
    (select id from matches where agent_a = any(${[agent]}) order by agent_a limit 1)
    union all
    (select id from matches where agent_b = any(${[agent]}) order by agent_b limit 1)
  `.execute(db);
  return rows.length > 0;
}
