/**
 * Reacts to each match event. If a move is due, the engine issues a job and leaves the event unacknowledged until the
 * answer is appended. NATS redelivers the event every few seconds until then, so a lost job is issued again.
 */

import {
  backoffMs,
  isMoveOwed,
  type MatchEvent,
  type MatchState,
  playerAt,
  seatOf,
  stateAfter,
} from '#contracts';
import { type Delivery, QUIET_AFTER_CONNECTING_MS } from '#kit';
import { type Engine, execute } from '../engine.ts';
import { timeHumanTurn } from './human-turn.ts';
import { issueMoveJob } from './issue-job.ts';

export async function followUpMatches(engine: Engine, batch: Delivery<MatchEvent>[]): Promise<void> {
  if (batch.some((delivery) => delivery.redelivered))
    engine.absences.observe(await engine.roster.values(), Date.now());
  await Promise.all(batch.map((delivery) => followUpOne(engine, delivery)));
}

async function followUpOne(engine: Engine, delivery: Delivery<MatchEvent>): Promise<void> {
  const { event, seq, receipt, redelivered } = delivery;
  const state = stateAfter(event);
  if (state.status !== 'playing') return;
  if (redelivered && (await engine.matches.last(state.match_id))?.seq !== seq) return delivery.ack();
  if (!isMoveOwed(state)) {
    // The game is decided, and the engine that appended this event is appending `ended`. Check later in case it died.
    if (!redelivered) return delivery.redeliverIn(1000);
    await execute(engine, { state, seq }, { type: 'settle' });
    return delivery.ack();
  }
  const pinned = seatOf(state, playerAt(state.moves.length));
  if (pinned.kind === 'human') return timeHumanTurn(engine, state, delivery);
  const waitMs = notBefore(state, Date.parse(event.time), engine.bus.link.openedAt) - Date.now();
  if (waitMs > 0) return delivery.redeliverIn(waitMs);
  const agent = redelivered ? engine.absences.whoPlaysFor(pinned, Date.now()) : pinned;
  if (agent)
    return issueMoveJob(engine.bus, agent, { state, seq, receipt, owed_at: event.time }, delivery.trace);
  const detail = `No runner offers ${pinned.id} any more.`;
  await execute(engine, { state, seq }, { type: 'cancel', detail });
  delivery.ack();
}

/** When a job may be issued: after a provider's backoff, and after runners have had time to reconnect to NATS. */
function notBefore(state: MatchState, eventAt: number, connectedAt: number): number {
  const backoff = backoffMs(state);
  return Math.max(
    backoff > 0 ? eventAt + backoff : 0,
    eventAt < connectedAt ? connectedAt + QUIET_AFTER_CONNECTING_MS : 0,
  );
}
