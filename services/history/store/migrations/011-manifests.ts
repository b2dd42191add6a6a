import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`create table manifests (id uuid primary key, manifest text not null)`.execute(db);
}
