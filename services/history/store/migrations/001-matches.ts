import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table match_events (
      match_id uuid not null,
      index integer not null,
      seq bigint not null,
      event text not null,
      call json,
      primary key (match_id, index)
    );

    create table unused_calls (
      attempt_id uuid primary key,
      match_id uuid not null,
      position bigint generated always as identity,
      event text not null,
      call json not null,
      counted boolean not null default false
    );
    create index on unused_calls (match_id, position);

    create table matches (
      id uuid primary key,
      last_index integer not null,
      agent_a text not null,
      agent_b text not null,
      config_a text not null,
      config_b text not null,
      status text not null,
      reason text,
      winner_player text,
      rated boolean not null,
      tournament_id uuid,
      started_at timestamptz not null,
      summary json not null
    );
    create index on matches (started_at, id);
    create index on matches (agent_a, started_at, id);
    create index on matches (agent_b, started_at, id);
    create index on matches (status, started_at, id);
    create index on matches (tournament_id, started_at, id) where tournament_id is not null;
  `.execute(db);
}
