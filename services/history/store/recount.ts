/** Recounts the matches that a migration has queued. After a crash, the recount resumes where it stopped. */
import { sql } from 'kysely';
import { matchEventSchema } from '#contracts';
import type { Logger } from '#kit';
import { ratedSummariesOf } from './rerate.ts';
import type { Database } from './tables.ts';
import { countNewParts, MAX_MATCHES_AT_ONCE, withTalliesLocked } from './tallies/count-matches.ts';

export async function recountQueuedMatches(db: Database, log: Logger): Promise<void> {
  let total = 0;
  for (;;) {
    const count = await withTalliesLocked(db, recountBatch);
    if (count === 0) break;
    if (total === 0) log.info('Rating the stored matches again. History answers once that is done');
    total += count;
  }
  if (total > 0) log.info({ matches: total }, 'Rated the stored matches again');
}

async function recountBatch(db: Database): Promise<number> {
  const { rows } = await sql<{ id: string; event: string | null }>`
    with taken as (
      delete from matches_to_recount
      where match_id = any(array(select match_id from matches_to_recount order by 1 limit ${MAX_MATCHES_AT_ONCE}))
      returning match_id as id
    )
    select id, (select event from match_events where match_id = id order by index desc limit 1) as event from taken
  `.execute(db);
  if (rows.length === 0) return 0;
  const matches = await ratedSummariesOf(
    db,
    rows.flatMap(({ event }) => (event === null ? [] : matchEventSchema.parse(JSON.parse(event)))),
  );
  const ids = matches.map(({ id }) => id);
  await sql`
    update matches set rated = fresh.rated, summary = fresh.summary::json
    from unnest(
      ${ids}::uuid[], ${matches.map(({ rated }) => rated)}::boolean[], ${matches.map((match) => JSON.stringify(match))}::text[]
    ) as fresh (id, rated, summary)
    where matches.id = fresh.id
  `.execute(db);
  await countNewParts(db, ids);
  return rows.length;
}
