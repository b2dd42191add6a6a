/** Adds to the running totals. They are read, summed and written back, so the caller must hold the tallies' lock. */
import { createHash } from 'node:crypto';
import { type RawBuilder, sql } from 'kysely';
import { negatedTally } from '../../ratings/tally.ts';
import {
  changeInTotals,
  type ScopedMeeting,
  type ScopedTally,
  sumTotals,
  type Totals,
} from '../../ratings/totals.ts';
import type { Database } from '../tables.ts';
import {
  type GradedMatch,
  gamesOf,
  type MatchParts,
  type ScopedGame,
  tacticsOf,
  talliesOf,
} from './contributions.ts';

/** 1 adds matches, and -1 takes back what they added. */
export type Sign = 1 | -1;

export async function addMatches(db: Database, matches: readonly MatchParts[], sign: Sign): Promise<void> {
  const parts = matches.map((match) => ({ games: gamesOf(match), tallies: talliesOf(match) }));
  await addContributions(db, parts, sign);
  const withResult = matches.filter(({ hasResult }) => hasResult);
  await addToVersions(db, withResult, sign);
}

/** Adds only the levels of matches whose gradings were counted without them. */
export function addTactics(db: Database, matches: readonly GradedMatch[]): Promise<void> {
  return addContributions(db, matches.map(tacticsOf), 1);
}

async function addContributions(
  db: Database,
  parts: readonly { games: ScopedGame[]; tallies: ScopedTally[] }[],
  sign: Sign,
): Promise<void> {
  const own = parts
    .flatMap(({ tallies }) => tallies)
    .map((row) => (sign > 0 ? row : { ...row, tally: negatedTally(row.tally) }));
  const ofGames = await addCopies(
    db,
    parts.flatMap(({ games }) => games),
    sign,
  );
  await addToTotals(db, sumTotals([{ meetings: [], tallies: own }, ...ofGames]));
}

/** Counts `step` more copies of each game, and returns the resulting changes to the totals. */
export async function addCopies(db: Database, games: readonly ScopedGame[], step: number): Promise<Totals[]> {
  if (games.length === 0) return [];
  const additions = new Map<string, Omit<ScopedGame, 'key'> & { digest: string; copies: number }>();
  for (const { scope, key, game } of games) {
    const digest = createHash('sha256').update(key).digest('base64');
    const copies = step + (additions.get(scope + digest)?.copies ?? 0);
    additions.set(scope + digest, { scope, digest, game, copies });
  }
  const stored = await db
    .insertInto('seen_games')
    .values([...additions.values()].map((row) => ({ ...row, game: JSON.stringify(row.game) })))
    .onConflict((conflict) =>
      conflict.columns(['scope', 'digest']).doUpdateSet({ copies: sql`seen_games.copies + excluded.copies` }),
    )
    .returningAll()
    .execute();
  return stored.map(({ scope, digest, game, copies }) =>
    changeInTotals(scope, game, copies - (additions.get(scope + digest)?.copies ?? 0), copies),
  );
}

/** `additions` must have at most one row for each key, as `sumTotals` returns them. */
export async function addToTotals(db: Database, additions: Totals): Promise<void> {
  await addToTallies(db, additions.tallies);
  await addToMeetings(db, additions.meetings);
}

async function addToTallies(db: Database, additions: ScopedTally[]): Promise<void> {
  if (additions.length === 0) return;
  const key = ['scope', 'player'] as const;
  const stored = await db.selectFrom('tallies').selectAll().where(isAmong(additions, key)).execute();
  const { tallies } = sumTotals([{ meetings: [], tallies: [...stored, ...additions] }]);
  await db
    .insertInto('tallies')
    .values(tallies.map((row) => ({ ...row, tally: JSON.stringify(row.tally) })))
    .onConflict((conflict) =>
      conflict.columns(key).doUpdateSet(({ ref }) => ({ tally: ref('excluded.tally') })),
    )
    .execute();
  const emptied = tallies.filter(({ tally }) => tally.games === 0);
  if (emptied.length > 0) await db.deleteFrom('tallies').where(isAmong(emptied, key)).execute();
}

async function addToMeetings(db: Database, additions: ScopedMeeting[]): Promise<void> {
  if (additions.length === 0) return;
  const key = ['scope', 'player_a', 'player_b'] as const;
  const stored = await db.selectFrom('meetings').selectAll().where(isAmong(additions, key)).execute();
  const { meetings } = sumTotals([{ meetings: [...stored, ...additions], tallies: [] }]);
  await db
    .insertInto('meetings')
    .values(meetings.map((row) => ({ ...row, results: JSON.stringify(row.results) })))
    .onConflict((conflict) =>
      conflict.columns(key).doUpdateSet(({ ref }) => ({ results: ref('excluded.results') })),
    )
    .execute();
  const emptied = meetings.filter(({ results }) => results.distinct === 0);
  if (emptied.length > 0) await db.deleteFrom('meetings').where(isAmong(emptied, key)).execute();
}

/** Counts games by agent and player. Unrated matches count too, and a match of a player against itself counts once. */
async function addToVersions(db: Database, matches: readonly MatchParts[], sign: Sign): Promise<void> {
  if (matches.length === 0) return;
  const seats = matches.flatMap(({ match: { id, agent_a, agent_b, started_at }, players }) => [
    sql`(${id}, ${agent_a}, ${players.X}, ${started_at}::timestamptz)`,
    sql`(${id}, ${agent_b}, ${players.O}, ${started_at}::timestamptz)`,
  ]);
  await sql`
    insert into versions (agent, player, games, last_played_at)
    select agent, player, ${sign}::integer * count(distinct match_id), max(started_at)
    from (values ${sql.join(seats)}) as seats (match_id, agent, player, started_at)
    group by agent, player
    on conflict (agent, player) do update set
      games = versions.games + excluded.games,
      last_played_at = greatest(versions.last_played_at, excluded.last_played_at)
  `.execute(db);
  if (sign < 0) await db.deleteFrom('versions').where('games', '=', 0).execute();
}

/** The SQL condition that a row's `key` columns equal those of one of `rows`. */
function isAmong<Column extends string>(
  rows: readonly Record<NoInfer<Column>, string>[],
  key: readonly Column[],
): RawBuilder<boolean> {
  const lists = key.map((column) => sql`${rows.map((row) => row[column])}::text[]`);
  return sql`(${sql.join(key.map((column) => sql.ref(column)))}) in (select * from unnest(${sql.join(lists)}))`;
}
