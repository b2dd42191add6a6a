import { sql } from 'kysely';
import {
  accept,
  type Paging,
  type Result,
  type TournamentEvent,
  type TournamentState,
  type TournamentSummary,
  tournamentStateSchema,
  tournamentSummaryOf,
  withoutResults,
} from '#contracts';
import type { Stored } from '#kit';
import { olderThan, printCursor } from './cursor.ts';
import { recordLatestStates } from './latest-states.ts';
import { firstPageOf } from './page-size.ts';
import type { Database } from './tables.ts';
import { readVoidResults } from './voids.ts';

export function recordTournaments(db: Database, batch: Stored<TournamentEvent>[]): Promise<void> {
  return recordLatestStates(db, 'tournaments', tournamentStateSchema, batch);
}

export async function readTournament(db: Database, id: string): Promise<TournamentState | null> {
  const row = await db.selectFrom('tournaments').select('state').where('id', '=', id).executeTakeFirst();
  return row?.state ?? null;
}

/** One page of tournament summaries, newest first. */
export async function listTournaments(
  db: Database,
  { limit, cursor }: Paging,
): Promise<Result<{ tournaments: TournamentSummary[]; next_cursor: string | null }>> {
  const older = olderThan(cursor);
  if (!older.ok) return older;
  const rows = await db
    .selectFrom('tournaments')
    .select([
      'state',
      sql<boolean>`exists (select from voids where voided and voids.id = tournaments.id)`.as('voided'),
    ])
    .where(older.value)
    .orderBy('started_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  const voidResults = await readVoidResults(
    db,
    rows.map(({ state }) => state.tournament_id),
  );
  const summaries = rows.slice(0, limit).map(({ state, voided }) => {
    const own = voidResults.filter(({ tournament_id }) => tournament_id === state.tournament_id);
    const { standings, headline } = tournamentSummaryOf(withoutResults(state, own));
    return { ...tournamentSummaryOf(state), standings, headline: voided ? null : headline, voided };
  });
  const tournaments = firstPageOf(summaries);
  const last = tournaments.at(-1);
  const next_cursor = last && rows.length > tournaments.length ? printCursor(last) : null;
  return accept({ tournaments, next_cursor });
}
