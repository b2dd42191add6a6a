import { type Kysely, sql } from 'kysely';

/**
 * Empties the running totals, and queues every match to be rated and counted again, which `recount.ts` does before
 * history answers. Events are searched as text, since Postgres's JSON operators refuse a NUL. The first occurrence
 * of a key is the event's own, because the configurations come last.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table matches_to_recount (match_id uuid primary key);
    insert into matches_to_recount select id from matches;

    create table seen_timeouts (
      config_id text not null,
      timeout_ms integer not null,
      is_own boolean not null,
      primary key (config_id, timeout_ms, is_own)
    );
    with clocks as materialized (
      select config_a, config_b,
        substring(event from '"timeout_a_ms":([0-9]+)')::integer as a_ms,
        substring(event from '"timeout_b_ms":([0-9]+)')::integer as b_ms
      from matches join match_events on match_id = id and index = last_index
    )
    insert into seen_timeouts
    select distinct config_id, timeout_ms, a_ms <> b_ms
    from clocks cross join lateral (values (config_a, a_ms), (config_b, b_ms)) as sides (config_id, timeout_ms);

    create table voids (id uuid primary key, voided boolean not null, time timestamptz not null, event json not null);

    create table seats (
      match_id uuid not null,
      player text not null,
      config_id text not null,
      started_at timestamptz not null,
      is_reported boolean not null,
      model text,
      primary key (match_id, player)
    );
    create index on seats (config_id, is_reported, started_at, match_id);

    truncate counted_matches, tallies, meetings, versions, seen_games;
    update unused_calls set counted = false where counted;

    alter table tallies rename config_id to player;
    alter table meetings rename config_a to player_a;
    alter table meetings rename config_b to player_b;
    alter table meetings drop distinct_results;
    alter table versions rename config_id to player;
    alter table seen_games
      drop constraint seen_games_pkey,
      add scope text collate "C" not null,
      add copies integer not null,
      add game json not null,
      add primary key (scope, digest);
  `.execute(db);
}
