/**
 * Counts each part of a match once: its result, its grading and its unused calls. Whoever stores a part calls
 * `countMatches` after the commit and before acknowledging, so the last to come sees them all, and a crash loses
 * nothing. A void match is not counted, and what it had added is taken back.
 */
import { sql } from 'kysely';
import type { Call } from '../../calls.ts';
import { readDossiers } from '../match-records.ts';
import type { Database } from '../tables.ts';
import { addMatches } from './add.ts';
import { replaceBlunders } from './blunders.ts';
import { creditSeats, recordSeats, withPlayers } from './seats.ts';

/** Keeps a statement within the number of parameters that Postgres takes. */
export const MAX_MATCHES_AT_ONCE = 500;

/** A match has ended and lacks no event. */
export const IS_WHOLE = sql<boolean>`
  status <> 'playing' and last_index + 1 = (select count(*) from match_events where match_id = matches.id)
`;

const IS_VOID = sql<boolean>`
  exists (select from voids where voided and voids.id in (matches.id, matches.tournament_id))
`;

/** Replicas take turns, a batch each: their batches would meet at the same few tallies anyway. */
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
  for (const batch of batchesOf(ids)) await countBatch(db, batch);
}

/** Takes back all that these matches have added. The caller holds the lock. */
export async function withdrawMatches(db: Database, ids: readonly string[]): Promise<void> {
  const players = new Set<string>();
  for (const batch of batchesOf(ids)) {
    const counted = await db
      .deleteFrom('counted_matches')
      .where('match_id', '=', sql<string>`any(${batch}::uuid[])`)
      .returningAll()
      .execute();
    const wasGraded = new Map(counted.map(({ match_id, graded }) => [match_id, graded]));
    const unusedIn = await markUnusedCalls(db, batch, false);
    const dossiers = await withPlayers(db, await readDossiers(db, [...wasGraded.keys()]));
    const parts = dossiers.map((dossier) => ({
      ...dossier,
      hasResult: true,
      grading: wasGraded.get(dossier.match.id) ? dossier.grading : null,
      unused: unusedIn(dossier.match.id),
    }));
    await addMatches(db, parts, -1);
    for (const match of dossiers) players.add(match.players.X).add(match.players.O);
  }
  for (const player of players) await replaceBlunders(db, player, new Set(ids));
}

async function countBatch(db: Database, ids: readonly string[]): Promise<void> {
  const whole = await db
    .selectFrom('matches')
    .leftJoin('counted_matches', 'match_id', 'id')
    .select(['id', 'graded'])
    .where('id', '=', sql<string>`any(${ids}::uuid[])`)
    .where(IS_WHOLE)
    .where(sql<boolean>`not ${IS_VOID}`)
    .execute();
  if (whole.length === 0) return;
  // Null for a match of which nothing is counted.
  const wasGraded = new Map(whole.map(({ id, graded }) => [id, graded]));
  const dossiers = await readDossiers(db, [...wasGraded.keys()]);
  const credits = await recordSeats(
    db,
    dossiers.filter(({ match }) => wasGraded.get(match.id) === null),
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
    .values(dossiers.map(({ match, grading }) => ({ match_id: match.id, graded: grading !== null })))
    .onConflict((conflict) =>
      conflict.column('match_id').doUpdateSet(({ ref }) => ({ graded: ref('excluded.graded') })),
    )
    .execute();
  const parts = (await withPlayers(db, dossiers)).map((dossier) => ({
    ...dossier,
    hasResult: wasGraded.get(dossier.match.id) === null,
    grading: wasGraded.get(dossier.match.id) ? null : dossier.grading,
    unused: unusedIn(dossier.match.id),
  }));
  await addMatches(db, parts, 1);
}

/** Gives, by match, the calls whose mark this changed. */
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

function* batchesOf(ids: readonly string[]): Generator<string[]> {
  for (let at = 0; at < ids.length; at += MAX_MATCHES_AT_ONCE) yield ids.slice(at, at + MAX_MATCHES_AT_ONCE);
}
