/** Stores match events in Postgres. Every write allows for events that come twice, or out of order with two replicas. */
import { type RawBuilder, sql } from 'kysely';
import {
  envelope,
  isCall,
  type MatchEvent,
  type MatchSummary,
  type ResultEvent,
  type UnusedCallEvent,
} from '#contracts';
import type { EventLog, Logger, Stored } from '#kit';
import { callOf } from '../calls.ts';
import { ratedSummariesOf } from './rerate.ts';
import type { Database } from './tables.ts';
import { countMatches, IS_COMPLETE } from './tallies/count-matches.ts';

export async function recordEvents(
  db: Database,
  results: EventLog<ResultEvent>,
  batch: Stored<MatchEvent>[],
  log: Logger,
): Promise<void> {
  if (batch.length === 0) return;
  // Write in a fixed order, so that two replicas cannot deadlock on row locks.
  const sorted = batch.toSorted(
    ({ event: a }, { event: b }) => a.subject.localeCompare(b.subject) || a.data.index - b.data.index,
  );
  const latest = new Map(sorted.map(({ event }) => [event.data.match_id, event]));
  await db.transaction().execute(async (transaction) => {
    await insertEvents(transaction, sorted);
    await upsertMatches(transaction, [...latest.values()]);
  });
  // Check after the commit: if two replicas each stored part of a match, the later one then sees it complete.
  const complete = await completeMatches(db, sql`id = any(${[...latest.keys()]}::uuid[])`);
  const completeIds = complete.map(({ id }) => id);
  await countMatches(db, completeIds);
  await Promise.all(complete.map((match) => announce(results, match, log)));
}

export async function recordUnusedCalls(db: Database, batch: Stored<UnusedCallEvent>[]): Promise<void> {
  for (const { event } of batch) {
    await db
      .insertInto('unused_calls')
      .values({
        attempt_id: event.data.attempt.id,
        match_id: event.data.match_id,
        event: JSON.stringify(event),
        call: JSON.stringify(callOf(event)),
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    await countMatches(db, [event.data.match_id]);
  }
}

async function insertEvents(db: Database, batch: Stored<MatchEvent>[]): Promise<void> {
  await sql`
    insert into match_events (match_id, index, seq, event, call)
    select * from unnest(
      ${column(batch, ({ event }) => event.data.match_id)}::uuid[],
      ${column(batch, ({ event }) => event.data.index)}::integer[],
      ${column(batch, ({ seq }) => seq)}::bigint[],
      ${column(batch, ({ event }) => JSON.stringify(event))},
      ${column(batch, ({ event }) => (isCall(event) ? JSON.stringify(callOf(event)) : null))}::json[]
    ) as news (match_id, index, seq, event, call)
    -- A log that was put back from an older copy may play on in a match that has ended here.
    where not exists (select from matches where id = news.match_id and status <> 'playing' and last_index < news.index)
    on conflict do nothing
  `.execute(db);
}

async function upsertMatches(db: Database, events: MatchEvent[]): Promise<void> {
  const matches = await ratedSummariesOf(db, events);
  const field = (name: keyof MatchSummary): RawBuilder<unknown> => column(matches, (match) => match[name]);
  await sql`
    insert into matches (
      id, agent_a, agent_b, config_a, config_b, tournament_id, started_at,
      status, reason, winner_player, rated, last_index, summary
    )
    select * from unnest(
      ${field('id')}::uuid[], ${field('agent_a')}, ${field('agent_b')}, ${field('config_a')}, ${field('config_b')},
      ${field('tournament_id')}::uuid[], ${field('started_at')}::timestamptz[],
      ${field('status')}, ${field('reason')}, ${field('winner_player')}, ${field('rated')}::boolean[],
      ${column(events, ({ data }) => data.index)}::integer[], ${column(matches, (match) => JSON.stringify(match))}::json[]
    )
    on conflict (id) do update set
      status = excluded.status, reason = excluded.reason, winner_player = excluded.winner_player,
      rated = excluded.rated, last_index = excluded.last_index, summary = excluded.summary
    where matches.last_index < excluded.last_index and matches.status = 'playing'
  `.execute(db);
}

/**
 * Passes one column of many rows as a text array. The values are joined by line breaks, which avoids escaping every
 * quote in JSON, so no value may contain a line break. An empty value becomes null.
 */
function column<Row>(rows: readonly Row[], valueIn: (row: Row) => unknown): RawBuilder<unknown> {
  return sql`string_to_array(${rows.map(valueIn).join('\n')}, chr(10), '')`;
}

export async function completeMatches(db: Database, where: RawBuilder<boolean>): Promise<MatchSummary[]> {
  const rows = await db.selectFrom('matches').select('summary').where(where).where(IS_COMPLETE).execute();
  return rows.map((row) => row.summary);
}

export async function announce(
  results: EventLog<ResultEvent>,
  match: MatchSummary,
  log: Logger,
): Promise<void> {
  const about = envelope('history', {
    id: `${match.id}:recorded`,
    subject: match.id,
    time: new Date().toISOString(),
  });
  const isFirst = await results.append(match.id, { ...about, type: 'agora.result.recorded', data: match }, 0);
  if (isFirst) log.info({ match_id: match.id }, 'Match stored');
}
