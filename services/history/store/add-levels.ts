/**
 * Adds levels to the gradings that release 0.1.0 made, in the background. The analyst works them out at its lowest
 * priority. Nothing else in a grading changes, and the table says what is left to do, so a crash loses nothing.
 */
import { sql } from 'kysely';
import { FIND_LEVELS, type Grading, type Moves } from '#contracts';
import { ask, type Bus, type Logger, messageOf, pause, type Recovery } from '#kit';
import type { Store } from './database.ts';
import { readMatchRecords } from './match-records.ts';
import type { Database } from './tables.ts';
import { addTactics } from './tallies/add.ts';
import { IS_COMPLETE, withTalliesLocked } from './tallies/count-matches.ts';
import { withPlayers } from './tallies/seats.ts';

const MAX_GRADINGS_AT_ONCE = 50;
/** How often to look again. Gradings without levels can still arrive from the log, and the analyst may have been away. */
const LOOK_EVERY_MS = 3000;

/** Gives the levels of the positions before these plies of a game, or null if the analyst did not answer. */
type FindLevels = (game: { moves: Moves; plies: number[] }) => Promise<(number | null)[] | null>;

export async function keepAddingLevels(
  { bus, store, recovery, log }: { bus: Bus; store: Store; recovery: Recovery; log: Logger },
  signal: AbortSignal,
): Promise<void> {
  const find: FindLevels = async ({ moves, plies }) => {
    const answer = await ask(bus, FIND_LEVELS, { moves: [...moves], plies }, signal);
    return answer.ok ? answer.value : null;
  };
  while (!signal.aborted) {
    try {
      await recovery.passed(signal);
      if (signal.aborted) return;
      const matches = await addMissingLevels(await store.open(), find);
      if (matches > 0) log.info({ matches }, 'Added levels to the grades of stored matches');
    } catch (error) {
      // The service's health check already reports an outage of Postgres.
      if (!signal.aborted && !(await store.isOutage(error)))
        log.warn(`Could not add levels to stored grades: ${messageOf(error)}`);
    }
    await pause(LOOK_EVERY_MS, signal);
  }
}

/** Works until every grading has levels, or the analyst does not answer. Returns how many got them. */
export async function addMissingLevels(db: Database, find: FindLevels): Promise<number> {
  let total = 0;
  for (;;) {
    const batch = await db
      .selectFrom('gradings')
      .innerJoin('matches', 'id', 'match_id')
      .select(['match_id', 'grading', 'summary'])
      .where(sql<boolean>`not has_levels`)
      .where(IS_COMPLETE)
      .orderBy('match_id')
      .limit(MAX_GRADINGS_AT_ONCE)
      .execute();
    const done: { match_id: string; grading: Grading }[] = [];
    for (const { match_id, grading, summary } of batch) {
      const plies = grading.grades.filter(({ mattered }) => mattered).map(({ ply }) => ply);
      const levels = await find({ moves: summary.moves, plies });
      if (!levels) break;
      const grades = grading.grades.map((grade) => ({
        ...grade,
        level: levels[plies.indexOf(grade.ply)] ?? null,
      }));
      done.push({ match_id, grading: { ...grading, grades } });
    }
    if (done.length === 0) return total;
    await withTalliesLocked(db, (locked) => storeLevels(locked, done));
    total += done.length;
  }
}

/** Stores the gradings, and adds the levels of those that are already counted. The others will be counted whole. */
async function storeLevels(db: Database, gradings: { match_id: string; grading: Grading }[]): Promise<void> {
  // A grading without moves was counted as one with levels from the start.
  const { rows } = await sql<{ match_id: string }>`
    with changed as (
      update gradings set grading = fresh.grading, has_levels = true
      from json_to_recordset(${JSON.stringify(gradings)}::json) as fresh (match_id uuid, grading json)
      where gradings.match_id = fresh.match_id and not has_levels
      returning fresh.*
    )
    select match_id from changed join counted_matches using (match_id)
    where graded and json_array_length(grading -> 'grades') > 0
  `.execute(db);
  const ids = rows.map(({ match_id }) => match_id);
  await addTactics(db, await withPlayers(db, await readMatchRecords(db, ids)));
}
