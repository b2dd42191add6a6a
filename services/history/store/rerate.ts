import { sql } from 'kysely';
import { type MatchEvent, type MatchSummary, seatOf, summaryOf } from '#contracts';
import { type Clock, seenTimeoutsOf, withHandicaps } from '../ratings/handicaps.ts';
import type { Database } from './tables.ts';

/** The summary of each event's match. For an event without `own_table_only`, the handicaps are worked out here. */
export async function ratedSummariesOf(db: Database, events: readonly MatchEvent[]): Promise<MatchSummary[]> {
  const unchecked = events.filter(({ data }) => data.own_table_only === undefined);
  if (unchecked.length === 0) return events.map(summaryOf);
  const tournaments = await db
    .selectFrom('tournaments')
    .select(['id', 'state'])
    .where('id', '=', sql<string>`any(${unchecked.map(({ data }) => data.tournament_id)}::uuid[])`)
    .execute();
  const clocksOf = ({ data }: MatchEvent): Clock[] =>
    tournaments.find(({ id }) => id === data.tournament_id)?.state.entrants ?? [
      seatOf(data, 'X'),
      seatOf(data, 'O'),
    ];
  const learnt = unchecked.flatMap((event) => seenTimeoutsOf(clocksOf(event)));
  // Insert distinct rows in a fixed order, so that two replicas cannot deadlock on row locks.
  await sql`
    insert into seen_timeouts
    select distinct * from json_populate_recordset(null::seen_timeouts, ${JSON.stringify(learnt)}::json) order by 1, 2, 3
    on conflict do nothing
  `.execute(db);
  const seen = await db
    .selectFrom('seen_timeouts')
    .selectAll()
    .where('config_id', 'in', [...new Set(learnt.map(({ config_id }) => config_id))])
    .execute();
  return events.map((event) =>
    event.data.own_table_only === undefined
      ? withHandicaps(summaryOf(event), clocksOf(event), seen)
      : summaryOf(event),
  );
}
