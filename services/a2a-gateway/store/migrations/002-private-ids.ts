import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table private_ids (
      caller_id text not null,
      id text not null,
      skill text not null,
      noted_at timestamptz not null default clock_timestamp(),
      primary key (caller_id, id, skill)
    );
    insert into private_ids (caller_id, id, skill)
      select distinct caller_id, unnest(array[context_id, id::text]), skill
      from tasks where skill in ('mission', 'play');
  `.execute(db);
}
