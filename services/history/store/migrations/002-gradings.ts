import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`create table gradings (match_id uuid primary key, grading json not null)`.execute(db);
}
