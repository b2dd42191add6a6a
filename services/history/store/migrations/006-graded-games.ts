import { type Kysely, sql } from 'kysely';

/** Adds `graded` to each tally. As text, since jsonb refuses a NUL, which a model's name may hold. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    with counts as (
      select scope, config_id, count(*) as games
      from matches
      join counted_matches on match_id = id
      cross join lateral (values (config_a), (config_b)) as seats (config_id)
      cross join lateral (values ('overall'), (tournament_id::text)) as scopes (scope)
      where graded and rated and agent_a <> agent_b and config_a <> config_b
      group by scope, config_id
    )
    update tallies
    set tally = (left(tally::text, -1) || ',"graded":' || coalesce(games, 0) || '}')::json
    from (select scope, config_id, games from tallies left join counts using (scope, config_id)) as totals
    where (tallies.scope, tallies.config_id) = (totals.scope, totals.config_id)
  `.execute(db);
}
