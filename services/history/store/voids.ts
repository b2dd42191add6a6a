/**
 * Copies void marks from the log `VOIDS` to the table `voids`. Both keep every mark, so either can be rebuilt from the
 * other.
 */
import { sql } from 'kysely';
import type { MatchSummary, VoidEvent, VoidResult } from '#contracts';
import type { EventLog, Stored } from '#kit';
import type { Database } from './tables.ts';
import { countNewParts, withdrawMatches, withTalliesLocked } from './tallies/count-matches.ts';

export async function recordVoids(db: Database, batch: Stored<VoidEvent>[]): Promise<void> {
  for (const { event } of batch) await applyVoid(db, event);
}

/** Stores a void mark and updates the tallies. Does nothing if this event, or a later one, has been applied. */
export function applyVoid(db: Database, event: VoidEvent): Promise<void> {
  const { id, voided } = event.data;
  const row = { voided, time: event.time, event: JSON.stringify(event) };
  return withTalliesLocked(db, async (locked) => {
    const changed = await locked
      .insertInto('voids')
      .values({ id, ...row })
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet(row).where(sql<boolean>`voids.time < excluded.time`),
      )
      .returning('id')
      .executeTakeFirst();
    if (!changed || event.data.kind === 'exam') return;
    const matches = await locked
      .selectFrom('matches')
      .select('id')
      .where(event.data.kind === 'match' ? 'id' : 'tournament_id', '=', id)
      .execute();
    const ids = matches.map((match) => match.id);
    await (voided ? withdrawMatches(locked, ids) : countNewParts(locked, ids));
  });
}

/** Returns all the matches, each with its `voided` field filled in. */
export async function withVoidMarks(db: Database, matches: readonly MatchSummary[]): Promise<MatchSummary[]> {
  const idsOf = ({ id, tournament_id }: MatchSummary): string[] =>
    tournament_id ? [id, tournament_id] : [id];
  const rows = await db
    .selectFrom('voids')
    .select('id')
    .where('id', '=', sql<string>`any(${matches.flatMap(idsOf)}::uuid[])`)
    .where('voided', '=', true)
    .execute();
  const voided = new Set(rows.map(({ id }) => id));
  return matches.map((match) => ({ ...match, voided: idsOf(match).some((id) => voided.has(id)) }));
}

export async function readVoidResults(
  db: Database,
  tournamentIds: readonly string[],
): Promise<(VoidResult & { tournament_id: string })[]> {
  const { rows } = await sql<VoidResult & { tournament_id: string }>`
    select tournament_id, agent_a, agent_b, winner_player, count(*)::integer as games
    from voids join matches using (id)
    where voided and rated and status = 'finished' and tournament_id = any(${tournamentIds}::uuid[])
    group by 1, 2, 3, 4
  `.execute(db);
  return rows;
}

/** Puts back the marks that the log has lost, since the gateway reads them there. */
export async function restoreVoidLog(db: Database, log: EventLog<VoidEvent>): Promise<void> {
  for (const { id, event } of await db.selectFrom('voids').select(['id', 'event']).execute()) {
    const last = await log.last(id);
    if (!last || last.event.time < event.time) await log.append(id, event, last?.seq ?? 0);
  }
}
