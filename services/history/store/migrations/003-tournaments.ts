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
  `.execute(db);
}
