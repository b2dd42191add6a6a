import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table text_chunks (
      attempt_id uuid not null,
      index integer not null,
      event text not null,
      primary key (attempt_id, index)
    );
  `.execute(db);
}
