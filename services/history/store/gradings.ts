import { accept, type Grading, type Result, type ResultEvent } from '#contracts';
import type { EventLog, Stored } from '#kit';
import { hasLevels } from '../ratings/tactics.ts';
import type { Database } from './tables.ts';
import { countMatches } from './tallies/count-matches.ts';

export async function recordGradings(db: Database, batch: Stored<ResultEvent>[]): Promise<void> {
  const rows = batch.flatMap(({ event }) => {
    if (event.type !== 'agora.result.graded') return [];
    const { match_id, ...grading } = event.data;
    return { match_id, grading: JSON.stringify(grading), has_levels: hasLevels(grading) };
  });
  if (rows.length > 0) {
    await db
      .insertInto('gradings')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  const ids = rows.map(({ match_id }) => match_id);
  await countMatches(db, ids);
}

export async function readGrading(
  db: Database,
  results: EventLog<ResultEvent>,
  matchId: string,
): Promise<Result<Grading | null>> {
  const stored = await db
    .selectFrom('gradings')
    .select('grading')
    .where('match_id', '=', matchId)
    .executeTakeFirst();
  if (stored) return accept(stored.grading);
  // A client that has just seen `agora.result.graded` may ask before history has stored it, so try the log too.
  const logged = (await results.last(matchId))?.event;
  return accept(logged?.type === 'agora.result.graded' ? logged.data : null);
}
