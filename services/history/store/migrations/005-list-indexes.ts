import { type Kysely, sql } from 'kysely';

/** Puts the status into every index that lists use, so that it can be combined with any other filter. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create index on matches (agent_a, status, started_at, id);
    create index on matches (agent_b, status, started_at, id);
    create index on matches (tournament_id, status, started_at, id) where tournament_id is not null;
    drop index
      matches_started_at_id_idx,
      matches_agent_a_started_at_id_idx,
      matches_agent_b_started_at_id_idx,
      matches_tournament_id_started_at_id_idx;
  `.execute(db);
}
