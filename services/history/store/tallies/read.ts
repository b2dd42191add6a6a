import { sql } from 'kysely';
import type { Meeting } from '../../ratings/leaderboard.ts';
import type { Tally } from '../../ratings/tally.ts';
import { changeInTotals, type RepeatableGame, sumTotals, type Totals } from '../../ratings/totals.ts';
import type { Database } from '../tables.ts';

const POOL = 'pool';

/** The combined totals of several scopes, read from one snapshot so that they are consistent. */
export function readScopes(
  db: Database,
  scopes: readonly string[],
): Promise<{ meetings: Meeting[]; tallies: Map<string, Tally> }> {
  const pooled = <Row>(rows: Row[]): Row[] => rows.map((row) => ({ ...row, scope: POOL }));
  return db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (snapshot) => {
      const stored = {
        meetings: await snapshot.selectFrom('meetings').selectAll().where('scope', 'in', scopes).execute(),
        tallies: await snapshot.selectFrom('tallies').selectAll().where('scope', 'in', scopes).execute(),
      };
      const pool = { meetings: pooled(stored.meetings), tallies: pooled(stored.tallies) };
      const { meetings, tallies } = sumTotals([pool, ...(await repeatsAcross(snapshot, scopes))]);
      return { meetings, tallies: new Map(tallies.map(({ player, tally }) => [player, tally])) };
    });
}

/**
 * Corrects for games that are in several scopes, as with tournaments of one seed: combined, they are copies of one
 * game.
 */
async function repeatsAcross(db: Database, scopes: readonly string[]): Promise<Totals[]> {
  if (scopes.length < 2) return [];
  const { rows } = await sql<{ game: RepeatableGame; counts: number[]; total: number }>`
    select min(game::text)::json as game, array_agg(copies) as counts, sum(copies)::integer as total
    from seen_games where scope = any(${scopes}) group by digest having count(*) > 1
  `.execute(db);
  return rows.flatMap(({ game, counts, total }) => [
    changeInTotals(POOL, game, 0, total),
    ...counts.map((copies) => changeInTotals(POOL, game, copies, 0)),
  ]);
}
