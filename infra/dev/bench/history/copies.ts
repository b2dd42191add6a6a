/** Fills Postgres with copies of real matches, and updates the totals as the history service would. */
import { sql } from 'kysely';
import {
  addCopies as addGameCopies,
  addTallies,
  addToTotals,
  type Database,
  gamesOf,
  readMatchRecords,
  sumTotals,
  talliesOf,
  withPlayers,
} from '../../../../services/history/admin.ts';

export interface Copies {
  of: string[];
  /** How many copies to make in all. They are spread evenly over the originals. */
  count: number;
  /** Copies the events too, about 20 kB for each match. Only the export of turns needs them. */
  withEvents?: boolean;
}

const ISO_FORMAT = 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"';

/** Inserts the copies. Their start times are a millisecond apart, and later than those of all stored matches. */
export async function addCopies(db: Database, { of: ids, count, withEvents = false }: Copies): Promise<void> {
  await sql`
    with originals as materialized (
      select matches.*, place - 1 as place, summary::text as text,
        summary->>'started_at' as started_text, summary->>'ended_at' as ended_text
      from unnest(${ids}::uuid[]) with ordinality as wanted (id, place) join matches using (id)
    ), copies as not materialized (
      select n % ${ids.length} as place, md5(newest::text || n)::uuid::text as hash,
        newest + (n + 1) * interval '1 ms' as time
      from (select max(started_at) as newest from matches) as stored, generate_series(0, ${count - 1}::integer) as n
    ), named as materialized (
      select place, time, overlay(overlay(hash placing '4' from 15) placing '8' from 20) as new_id from copies
    ), events as (
      insert into match_events (match_id, index, seq, event, call)
      select new_id::uuid, index, seq, replace(event, id::text, new_id), call
      from named join originals using (place) join match_events on match_id = id
      where ${withEvents}
    )
    insert into matches (id, started_at, summary, last_index, agent_a, agent_b, config_a, config_b,
      status, reason, winner_player, rated, tournament_id)
    select new_id::uuid, time,
      replace(replace(replace(text, id::text, new_id),
        ended_text, to_char((time + (ended_text::timestamptz - started_at)) at time zone 'utc', ${ISO_FORMAT})),
        started_text, to_char(time at time zone 'utc', ${ISO_FORMAT}))::json,
      last_index, agent_a, agent_b, config_a, config_b, status, reason, winner_player, rated, tournament_id
    from named join originals using (place)
  `.execute(db);
  await countCopies(db, ids, count);
}

/** Adds the copies to the leaderboard's totals. Each counts as a game, but not as a distinct one. */
async function countCopies(db: Database, ids: string[], count: number): Promise<void> {
  for (const [place, record] of (await withPlayers(db, await readMatchRecords(db, ids))).entries()) {
    const times = Math.ceil((count - place) / ids.length);
    if (times < 1) return;
    const parts = { ...record, hasResult: true };
    const tallies = talliesOf(parts).map((row) => ({
      ...row,
      tally: multiple(row.tally, times, addTallies),
    }));
    const ofGames = await addGameCopies(db, gamesOf(parts), times);
    await addToTotals(db, sumTotals([{ meetings: [], tallies }, ...ofGames]));
    await db
      .updateTable('versions')
      .set((row) => ({ games: row('games', '+', times) }))
      .where('player', 'in', Object.values(record.players))
      .execute();
  }
}

function multiple<Value>(value: Value, times: number, add: (a: Value, b: Value) => Value): Value {
  if (times === 1) return value;
  const evenPart = multiple(add(value, value), Math.floor(times / 2), add);
  return times % 2 === 0 ? evenPart : add(evenPart, value);
}
