import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table tournaments (
      id uuid primary key,
      last_index integer not null,
      last_seq bigint not null,
      settled boolean not null,
      started_at timestamptz not null,
      state json not null
    );
    create index on tournaments (started_at, id);
    create index on tournaments (last_seq) where not settled;

    alter table matches add column tournament_id uuid;
    update matches set tournament_id = (summary ->> 'tournament_id')::uuid;
    create index on matches (tournament_id, started_at, id) where tournament_id is not null;
  `.execute(db);
}
