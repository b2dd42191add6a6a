/**
 * The log is the to-do list. An event that leaves a move owed issues a job and stays unacknowledged until
 * the answer is appended. So it comes back every few seconds, and a job that went missing is issued again.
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
import { keepClock } from '../requests/human-seat.ts';
import { issueTraced } from '../telemetry.ts';
import { reportMatches } from '../tournaments/follow-up.ts';

export async function followUp(engine: Engine, batch: Delivery<MatchEvent>[]): Promise<void> {
  if (batch.some((delivery) => delivery.redelivered))
    engine.absences.observe(await engine.roster.values(), Date.now());
  await Promise.all(batch.map((delivery) => followUpOne(engine, delivery)));
  const endings = batch.flatMap(({ event, ack }) =>
    event.type === 'agora.match.ended' ? { match: event.data, ack } : [],
  );
  await reportMatches(
    engine,
    endings.map(({ match }) => match),
  );
  for (const { ack } of endings) ack();
}

async function followUpOne(engine: Engine, delivery: Delivery<MatchEvent>): Promise<void> {
  const { event, seq, receipt, redelivered } = delivery;
  const state = stateAfter(event);
  if (state.status !== 'playing') return;
  if (redelivered && (await engine.matches.last(state.match_id))?.seq !== seq) return delivery.ack();
  if (!isMoveOwed(state)) {
    // Whoever appended the deciding event is appending `ended` too. If they died, that falls to us.
    if (!redelivered) return delivery.redeliverIn(1000);
    await execute(engine, { state, seq }, { type: 'settle' });
    return delivery.ack();
  }
  const pinned = seatOf(state, playerAt(state.moves.length));
  if (pinned.kind === 'human') return keepClock(engine, state, delivery);
  const waitMs = notBefore(state, Date.parse(event.time), engine.bus.link.openedAt) - Date.now();
  if (waitMs > 0) return delivery.redeliverIn(waitMs);
  const agent = redelivered ? engine.absences.whoPlaysFor(pinned, Date.now()) : pinned;
  if (agent)
    return issueTraced(engine.bus, agent, { state, seq, receipt, owed_at: event.time }, delivery.trace);
  await execute(
    engine,
    { state, seq },
    { type: 'cancel', detail: `No runner offers ${pinned.id} any more.` },
  );
  delivery.ack();
}

function notBefore(state: MatchState, eventAt: number, connectedAt: number): number {
  const backoff = backoffMs(state);
  return Math.max(
    backoff > 0 ? eventAt + backoff : 0,
    eventAt < connectedAt ? connectedAt + QUIET_AFTER_CONNECTING_MS : 0,
  );
}
