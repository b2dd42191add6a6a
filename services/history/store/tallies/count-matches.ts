/**
 * Counts each part of a match once: its result, its grading and its unused calls. Whoever stores a part calls
 * this after the commit and before acknowledging, so the last to come sees them all, and a crash loses nothing.
 */
import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import { readDossiers } from '../dossiers.ts';
import type { Database } from '../tables.ts';
import { addToMeetings, addToTallies, addToVersions } from './add.ts';
import { meetingOf, type News, sharesOf, talliesOf } from './shares.ts';

/** A match has ended and lacks no event. */
export const IS_WHOLE = sql<boolean>`
  status <> 'playing' and last_index + 1 = (select count(*) from match_events where match_id = matches.id)
`;

export async function countMatches(db: Database, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  await db.transaction().execute(async (transaction) => {
    // Replicas take turns, a batch each: their batches would meet at the same few tallies anyway.
    await sql`select pg_advisory_xact_lock(hashtext('agora tallies'))`.execute(transaction);
    const news = await claimNews(transaction, ids);
    const shares = news.flatMap(sharesOf);
    const unseen = await claimKeys(
      transaction,
      shares.flatMap(({ resultKey, gradingKey }) => [resultKey, gradingKey].filter((key) => key !== null)),
    );
    // Each key is taken once, so of two identical games in one batch only one is the first.
    const isFirst = (key: string | null): boolean => key !== null && unseen.delete(key);
    await addToMeetings(
      transaction,
      shares.flatMap((share) => (share.resultKey ? meetingOf(share, isFirst(share.resultKey)) : [])),
    );
    await addToTallies(
      transaction,
      shares.flatMap((share) => talliesOf(share, isFirst(share.gradingKey))),
    );
    await addToVersions(
      transaction,
      news.flatMap(({ match, isNewResult }) => (isNewResult ? match : [])),
    );
  });
}

/** Marks all that is stored of these matches as counted, and gives what was not before. */
async function claimNews(db: Database, ids: readonly string[]): Promise<News[]> {
  const whole = await db
    .selectFrom('matches')
    .leftJoin('counted_matches', 'match_id', 'id')
    .select(['id', 'graded'])
    .where('id', '=', sql<string>`any(${ids}::uuid[])`)
    .where(IS_WHOLE)
    .execute();
  if (whole.length === 0) return [];
  const counted = new Map(whole.map((row) => [row.id, row]));
  const dossiers = await readDossiers(db, [...counted.keys()]);
  const unusedCalls = await db
    .updateTable('unused_calls')
    .set({ counted: true })
    .where('match_id', '=', sql<string>`any(${[...counted.keys()]}::uuid[])`)
    .where('counted', '=', false)
    .returning(['match_id', 'call'])
    .execute();
  await db
    .insertInto('counted_matches')
    .values(dossiers.map(({ match, grading }) => ({ match_id: match.id, graded: grading !== null })))
    .onConflict((conflict) =>
      conflict.column('match_id').doUpdateSet(({ ref }) => ({ graded: ref('excluded.graded') })),
    )
    .execute();
  return dossiers.map((dossier) => {
    const wasGraded = counted.get(dossier.match.id)?.graded;
    return {
      ...dossier,
      isNewResult: wasGraded === null,
      grading: wasGraded ? null : dossier.grading,
      unused: unusedCalls.filter(({ match_id }) => match_id === dossier.match.id).map(({ call }) => call),
    };
  });
}

/** Remembers these keys, and gives those that it had not seen. */
async function claimKeys(db: Database, keys: string[]): Promise<Set<string>> {
  if (keys.length === 0) return new Set();
  const byDigest = new Map(keys.map((key) => [createHash('sha256').update(key).digest('base64'), key]));
  const added = await db
    .insertInto('seen_games')
    .values([...byDigest.keys()].map((digest) => ({ digest })))
    .onConflict((conflict) => conflict.doNothing())
    .returning('digest')
    .execute();
  return new Set(added.flatMap(({ digest }) => byDigest.get(digest) ?? []));
}
