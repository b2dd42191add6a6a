import type { Blunder } from '#contracts';
import { blundersOf, worstOf } from '../../ratings/blunders.ts';
import { parsePlayerKey } from '../../ratings/players.ts';
import type { Database } from '../tables.ts';
import { leaderboardsOf, OVERALL } from './contributions.ts';

const PAGE_SIZE = 5000;

/** Refills a player's list of worst blunders from its other games, if a listed blunder's match has been withdrawn. */
export async function replaceBlunders(
  db: Database,
  player: string,
  withdrawn: ReadonlySet<string>,
): Promise<void> {
  const stored = await db
    .selectFrom('tallies')
    .select('tally')
    .where('scope', '=', OVERALL)
    .where('player', '=', player)
    .executeTakeFirst();
  if (!stored?.tally.blunders.some(({ match_id }) => withdrawn.has(match_id))) return;
  await db
    .updateTable('tallies')
    .set({ tally: JSON.stringify({ ...stored.tally, blunders: await findWorstBlunders(db, player) }) })
    .where('scope', '=', OVERALL)
    .where('player', '=', player)
    .execute();
}

async function findWorstBlunders(db: Database, player: string): Promise<Blunder[]> {
  const { config_id, model } = parsePlayerKey(player);
  const games = db
    .selectFrom('seats')
    .innerJoin('counted_matches', 'counted_matches.match_id', 'seats.match_id')
    .innerJoin('gradings', 'gradings.match_id', 'seats.match_id')
    .innerJoin('matches', 'matches.id', 'seats.match_id')
    .select(['summary', 'grading', 'seats.player as side'])
    .where('config_id', '=', config_id)
    .where('model', 'is not distinct from', model)
    .where('graded', '=', true)
    .orderBy('seats.match_id')
    .limit(PAGE_SIZE);
  let worst: Blunder[] = [];
  let page = await games.execute();
  for (let last = page.at(-1); last; last = page.at(-1)) {
    const counted = page.filter(({ summary }) => leaderboardsOf(summary).includes(OVERALL));
    worst = worstOf([
      ...worst,
      ...counted.flatMap(({ summary, grading, side }) => blundersOf(summary, grading, side)),
    ]);
    page = await games.where('seats.match_id', '>', last.summary.id).execute();
  }
  return worst;
}
