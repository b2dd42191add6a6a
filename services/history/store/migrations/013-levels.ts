import { type Kysely, sql } from 'kysely';

const NO_TACTICS =
  ',"gradedWithLevels":0,"levels":{},"tactics":{"games":0,"distinctMoves":0,"mattered":0,"best":0,"blunders":0,' +
  '"matteredSquared":0,"bestSquared":0,"bestByMattered":0}}';

/**
 * Marks every grading as lacking levels, which `add-levels.ts` then adds, and gives each tally empty sums for tactical
 * accuracy. A tally is edited as text, since jsonb refuses a NUL.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table gradings add has_levels boolean not null default false;
    create index on gradings (match_id) where not has_levels;
    update tallies set tally = (left(tally::text, -1) || ${sql.lit(NO_TACTICS)})::json;
  `.execute(db);
}
