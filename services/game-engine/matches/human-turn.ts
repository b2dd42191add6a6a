import { randomUUID } from 'node:crypto';
import { type Attempt, HUMAN, type MatchEvent, type MatchState, playerAt, seatOf } from '#contracts';
import type { Delivery } from '#kit';
import { type Engine, execute } from '../engine.ts';

const CHECK_CLOCK_EVERY_MS = 5000;

/** Times a human's turn. Has NATS redeliver the event until the move is made, or ends the match when time is up. */
export async function timeHumanTurn(
  engine: Engine,
  state: MatchState,
  { event, seq, ack, redeliverIn }: Delivery<MatchEvent>,
): Promise<void> {
  const { timeout_ms } = seatOf(state, playerAt(state.moves.length));
  const gateway = state.over_a2a ? engine.gateways.a2a : engine.gateways.http;
  const leftMs = (): number => {
    const { isUp, since } = gateway.interval;
    // No move could be made while NATS or the gateway was down, so the clock restarts when they come back.
    const startedAt = Math.max(Date.parse(event.time), engine.bus.link.openedAt, since);
    return startedAt + (isUp ? timeout_ms : engine.abandonAfterMs) - Date.now();
  };
  // Check the gateway again before ending the match: the last check may predate an outage or the machine's sleep.
  if (leftMs() <= 0) await gateway.probe();
  const waitMs = Math.min(leftMs(), timeout_ms, CHECK_CLOCK_EVERY_MS);
  if (waitMs > 0) return redeliverIn(waitMs);
  const fault = { kind: 'timeout', message: `No move within ${timeout_ms / 1000} s.` } as const;
  await execute(
    engine,
    { state, seq },
    gateway.interval.isUp
      ? { type: 'answer', attempt: humanAttempt('', event.time), reading: { fault } }
      : { type: 'cancel', detail: 'No gateway has been there to take the move.' },
  );
  ack();
}

export function humanAttempt(reply: string, since: string): Attempt {
  return {
    id: randomUUID(),
    config_id: HUMAN.config_id,
    prompt: null,
    reply,
    stderr: null,
    started_at: since,
    latency_ms: Math.max(0, Date.now() - Date.parse(since)),
    model: null,
    tokens: null,
    cost_usd: 0,
  };
}
