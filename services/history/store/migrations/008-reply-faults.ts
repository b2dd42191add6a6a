import { type Kysely, sql } from 'kysely';

interface Recount {
  scope: string;
  config_id: string;
  tally: { usage: { unreadable: number }; spend: object };
  cut_off: number;
  column_full: number;
  free_calls: number;
  played_out_games: number;
  played_out_moves: number;
}

/**
 * Counts cut replies, full columns, free calls and games that were played out, from the calls already in the tallies.
 * Calls are matched as text, since Postgres's JSON operators refuse a NUL, which a model's name may hold. No agent's
 * words can match, because their quotes are escaped.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    update match_events
    set call = (left(call::text, -1) || ',"cause":"token_limit"}')::json
    where call::text like '%"outcome":"invalid_reply"%'
      and event like '%"fault":{"kind":"invalid_reply","message":"The reply was cut off at the token limit."%'
  `.execute(db);

  const { rows } = await sql<Recount>`
    with calls as (
      select match_id, call::text from match_events where call is not null
      union all
      select match_id, call::text from unused_calls where counted
    ), calls_by_seat as (
      select match_id, case when call like '%"player":"X"%' then 'X' else 'O' end as player,
        count(*) filter (where call like '%"cause":"token_limit"%') as cut_off,
        count(*) filter (where call like '%"outcome":"column_full"%') as column_full,
        count(*) filter (where call like '%"calls":1,"known_cost_usd":0,"unpriced_calls":0%') as free_calls,
        count(*) filter (where call like '%"outcome":"moved"%') as moves
      from calls
      group by 1, 2
    ), counts as (
      select scope, config_id, sum(cut_off) as cut_off, sum(column_full) as column_full, sum(free_calls) as free_calls,
        count(*) filter (where reason in ('connect_four', 'draw')) as games,
        sum(moves) filter (where reason in ('connect_four', 'draw')) as moves
      from matches
      join counted_matches on match_id = id
      cross join lateral (values ('X', config_a), ('O', config_b)) as seats (player, config_id)
      left join calls_by_seat using (match_id, player)
      cross join lateral (values ('habits'), ('overall'), (tournament_id::text)) as scopes (scope)
      where rated and (scope = 'habits' or (agent_a <> agent_b and config_a <> config_b))
      group by scope, config_id
    )
    select scope, config_id, tally, coalesce(cut_off, 0)::int as cut_off, coalesce(column_full, 0)::int as column_full,
      coalesce(free_calls, 0)::int as free_calls, coalesce(games, 0)::int as played_out_games,
      coalesce(moves, 0)::int as played_out_moves
    from tallies left join counts using (scope, config_id)
  `.execute(db);

  for (const row of rows) {
    await sql`
      update tallies set tally = ${JSON.stringify(recounted(row))}
      where scope = ${row.scope} and config_id = ${row.config_id}
    `.execute(db);
  }
}

function recounted({
  tally,
  cut_off,
  column_full,
  free_calls,
  played_out_games,
  played_out_moves,
}: Recount): object {
  const unreadable = tally.usage.unreadable - cut_off;
  return {
    ...tally,
    playedOut: { games: played_out_games, moves: played_out_moves },
    usage: { ...tally.usage, unreadable, cutOff: cut_off, columnFull: column_full },
    tokenParts: {},
    spend: { ...tally.spend, ...(free_calls > 0 && { free_calls }) },
  };
}
