/**
 * Adds each part of a match to the tallies exactly once: its result, its grading and its unused calls. Code that
 * stores a part must call `countMatches` after its commit and before it acknowledges the event, so that a crash loses
 * nothing. A void match is not counted, and voiding subtracts what it had added.
 */
import { chunk } from 'es-toolkit';
import { sql } from 'kysely';
import type { Call } from '../../calls.ts';
import { readMatchRecords } from '../match-records.ts';
import type { Database } from '../tables.ts';
import { addMatches } from './add.ts';
import { replaceBlunders } from './blunders.ts';
import { creditSeats, recordSeats, withPlayers } from './seats.ts';

/** The most matches counted in one batch, which keeps a statement within Postgres's limit on parameters. */
export const MAX_MATCHES_AT_ONCE = 500;

/** The SQL condition that a match has ended and all its events are stored. */
export const IS_COMPLETE = sql<boolean>`
  status <> 'playing' and last_index + 1 = (select count(*) from match_events where match_id = matches.id)
`;

const IS_VOID = sql<boolean>`
  exists (select from voids where voided and voids.id in (matches.id, matches.tournament_id))
`;

/** Runs `work` under one lock for all tallies. Finer locks would not help, as most batches update the same few rows. */
export function withTalliesLocked<Value>(
  db: Database,
  work: (locked: Database) => Promise<Value>,
): Promise<Value> {
  return db.transaction().execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(hashtext('agora tallies'))`.execute(transaction);
    return work(transaction);
  });
}

export async function countMatches(db: Database, ids: readonly string[]): Promise<void> {
  if (ids.length > 0) await withTalliesLocked(db, (locked) => countNewParts(locked, ids));
}

/** Adds all that is stored of these matches and not counted yet. The caller holds the lock. */
export async function countNewParts(db: Database, ids: readonly string[]): Promise<void> {
  for (const batch of chunk(ids, MAX_MATCHES_AT_ONCE)) await countBatch(db, batch);
}

/** Takes back all that these matches have added. The caller holds the lock. */
export async function withdrawMatches(db: Database, ids: readonly string[]): Promise<void> {
  const players = new Set<string>();
  for (const batch of chunk(ids, MAX_MATCHES_AT_ONCE)) {
    const counted = await db
      .deleteFrom('counted_matches')
      .where('match_id', '=', sql<string>`any(${batch}::uuid[])`)
      .returningAll()
      .execute();
    const wasGraded = new Map(counted.map(({ match_id, graded }) => [match_id, graded]));
    const unusedIn = await markUnusedCalls(db, batch, false);
    const records = await withPlayers(db, await readMatchRecords(db, [...wasGraded.keys()]));
    const parts = records.map((record) => ({
      ...record,
      hasResult: true,
      grading: wasGraded.get(record.match.id) ? record.grading : null,
      unused: unusedIn(record.match.id),
    }));
    await addMatches(db, parts, -1);
    for (const match of records) players.add(match.players.X).add(match.players.O);
  }
  for (const player of players) await replaceBlunders(db, player, new Set(ids));
}

async function countBatch(db: Database, ids: readonly string[]): Promise<void> {
  const complete = await db
    .selectFrom('matches')
    .leftJoin('counted_matches', 'match_id', 'id')
    .select(['id', 'graded'])
    .where('id', '=', sql<string>`any(${ids}::uuid[])`)
    .where(IS_COMPLETE)
    .where(sql<boolean>`not ${IS_VOID}`)
    .execute();
  if (complete.length === 0) return;
  // The value is null for a match that has not been counted at all.
  const wasGraded = new Map(complete.map(({ id, graded }) => [id, graded]));
  const records = await readMatchRecords(db, [...wasGraded.keys()]);
  const credits = await recordSeats(
    db,
    records.filter(({ match }) => wasGraded.get(match.id) === null),
  );
  if (credits.length > 0) {
    const moved = credits.map(({ match_id }) => match_id);
    await withdrawMatches(db, moved);
    await creditSeats(db, credits);
    return countNewParts(db, [...new Set([...ids, ...moved])]);
  }
  const unusedIn = await markUnusedCalls(db, [...wasGraded.keys()], true);
  await db
    .insertInto('counted_matches')
    .values(records.map(({ match, grading }) => ({ match_id: match.id, graded: grading !== null })))
    .onConflict((conflict) =>
      conflict.column('match_id').doUpdateSet(({ ref }) => ({ graded: ref('excluded.graded') })),
    )
    .execute();
  const parts = (await withPlayers(db, records)).map((record) => ({
    ...record,
    hasResult: wasGraded.get(record.match.id) === null,
    grading: wasGraded.get(record.match.id) ? null : record.grading,
    unused: unusedIn(record.match.id),
  }));
  await addMatches(db, parts, 1);
}

/** Sets `counted` on the matches' unused calls. Returns a look-up, by match, of the calls that changed. */
async function markUnusedCalls(
  db: Database,
  ids: readonly string[],
  counted: boolean,
): Promise<(matchId: string) => Call[]> {
  const changed = await db
    .updateTable('unused_calls')
    .set({ counted })
    .where('match_id', '=', sql<string>`any(${ids}::uuid[])`)
    .where('counted', '=', !counted)
    .returning(['match_id', 'call'])
    .execute();
  return (matchId) => changed.filter(({ match_id }) => match_id === matchId).map(({ call }) => call);
}
