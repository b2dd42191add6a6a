import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table counted_matches (match_id uuid primary key, graded boolean not null);
    create table seen_games (digest text collate "C" primary key);

    create table tallies (
      scope text not null,
      config_id text not null,
      tally json not null,
      primary key (scope, config_id)
    );

    create table meetings (
      scope text not null,
      config_a text not null,
      config_b text not null,
      results json not null,
      distinct_results json not null,
      primary key (scope, config_a, config_b)
    );

    create table versions (
      agent text not null,
      config_id text not null,
      games integer not null,
      last_played_at timestamptz not null,
      primary key (agent, config_id)
    );
  `.execute(db);
}
