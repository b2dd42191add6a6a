/** Events may come twice, and in any order when there are two replicas. Each write here allows for both. */
import { type Insertable, sql } from 'kysely';
import {
  envelope,
  isCall,
  type MatchEvent,
  type MatchSummary,
  type ResultEvent,
  summaryOf,
  type UnusedCallEvent,
} from '#contracts';
import type { Delivery, EventLog, Logger } from '#kit';
import { callOf } from './calls.ts';
import type { Database, Tables } from './tables.ts';
import { countMatches, IS_WHOLE } from './tallies/count-matches.ts';

export async function recordEvents(
  db: Database,
  results: EventLog<ResultEvent>,
  batch: Delivery<MatchEvent>[],
  log: Logger,
): Promise<void> {
  if (batch.length === 0) return;
  // One order for all replicas, so that their row locks cannot deadlock.
  const sorted = batch.toSorted(
    ({ event: a }, { event: b }) => a.subject.localeCompare(b.subject) || a.data.index - b.data.index,
  );
  const latest = new Map(sorted.map(({ event }) => [event.data.match_id, event]));
  await db.transaction().execute(async (transaction) => {
    await insertEvents(transaction, sorted);
    await upsertMatches(transaction, [...latest.values()]);
  });
  // Asked after the commit: of two replicas that each stored a part, the later one sees the whole.
  const whole = await wholeMatches(db, [...latest.keys()]);
  await countMatches(
    db,
    whole.map(({ id }) => id),
  );
  await Promise.all(whole.map((match) => announce(results, match, log)));
  for (const delivery of batch) delivery.ack();
}

export async function recordUnusedCalls(db: Database, batch: Delivery<UnusedCallEvent>[]): Promise<void> {
  for (const { event, ack } of batch) {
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
    ack();
  }
}

async function insertEvents(db: Database, batch: Delivery<MatchEvent>[]): Promise<void> {
  await sql`
    insert into match_events (match_id, index, seq, event, call)
    select * from unnest(
      ${batch.map(({ event }) => event.data.match_id)}::uuid[],
      ${batch.map(({ event }) => event.data.index)}::integer[],
      ${batch.map(({ seq }) => seq)}::bigint[],
      ${batch.map(({ event }) => JSON.stringify(event))}::text[],
      ${batch.map(({ event }) => (isCall(event) ? JSON.stringify(callOf(event)) : null))}::json[]
    )
    on conflict do nothing
  `.execute(db);
}

async function upsertMatches(db: Database, events: MatchEvent[]): Promise<void> {
  await db
    .insertInto('matches')
    .values(events.map(rowOf))
    .onConflict((conflict) =>
      conflict
        .column('id')
        .doUpdateSet(({ ref }) => ({
          last_index: ref('excluded.last_index'),
          status: ref('excluded.status'),
          reason: ref('excluded.reason'),
          winner_player: ref('excluded.winner_player'),
          rated: ref('excluded.rated'),
          summary: ref('excluded.summary'),
        }))
        .whereRef('matches.last_index', '<', 'excluded.last_index'),
    )
    .execute();
}

function rowOf(event: MatchEvent): Insertable<Tables['matches']> {
  const summary = summaryOf(event);
  const { id, agent_a, agent_b, config_a, config_b, status, reason, winner_player, rated, started_at } =
    summary;
  const columns = {
    id,
    agent_a,
    agent_b,
    config_a,
    config_b,
    status,
    reason,
    winner_player,
    rated,
    started_at,
  };
  return {
    ...columns,
    tournament_id: summary.tournament_id,
    last_index: event.data.index,
    summary: JSON.stringify(summary),
  };
}

async function wholeMatches(db: Database, ids: string[]): Promise<MatchSummary[]> {
  const rows = await db
    .selectFrom('matches')
    .select('summary')
    .where('id', '=', sql<string>`any(${ids}::uuid[])`)
    .where(IS_WHOLE)
    .execute();
  return rows.map((row) => row.summary);
}

async function announce(results: EventLog<ResultEvent>, match: MatchSummary, log: Logger): Promise<void> {
  const about = envelope('history', {
    id: `${match.id}:recorded`,
    subject: match.id,
    time: new Date().toISOString(),
  });
  const isFirst = await results.append(match.id, { ...about, type: 'agora.result.recorded', data: match }, 0);
  if (isFirst) log.info({ match_id: match.id }, 'Match stored');
}
