/** The `human` seat. No runner plays it: its moves are posted, and the engine keeps its clock. */
import { randomUUID } from 'node:crypto';
import {
  type Attempt,
  accept,
  HUMAN,
  isMoveOwed,
  type MatchEvent,
  type MatchState,
  type MoveRequest,
  openColumns,
  type Player,
  playerAt,
  type Result,
  refuse,
  type StartRequest,
  type StartResponse,
  seatOf,
  stateAfter,
  unknownMatch,
} from '#contracts';
import { type Delivery, isSameSecret } from '#kit';
import { type Engine, execute } from '../engine.ts';

const LOOK_AT_CLOCK_EVERY_MS = 5000;
const PLAYERS: readonly Player[] = ['X', 'O'];

/** The token is derived, not stored, so no event contains it and a repeated start request returns the same token. */
function seatTokenOf({ bus }: Engine, matchId: string, player: Player): string {
  return bus.link.secretFor(`seat ${matchId} ${player}`);
}

export function seatTokensOf(
  engine: Engine,
  matchId: string,
  { agent_a, agent_b }: StartRequest,
): StartResponse['seat_tokens'] {
  const seats = PLAYERS.filter((player) => (player === 'X' ? agent_a : agent_b) === HUMAN.id);
  return seats.length === 0
    ? undefined
    : Object.fromEntries(seats.map((player) => [player, seatTokenOf(engine, matchId, player)]));
}

export async function playMove(
  engine: Engine,
  { match_id, seat_token, column, ply }: MoveRequest & { match_id: string },
): Promise<Result<MatchEvent>> {
  const last = await engine.matches.last(match_id);
  if (!last) return unknownMatch(match_id);
  const state = stateAfter(last.event);
  const seat = PLAYERS.find(
    (player) =>
      seatOf(state, player).kind === 'human' &&
      isSameSecret(seat_token, seatTokenOf(engine, match_id, player)),
  );
  if (!seat)
    return refuse(
      403,
      'That seat_token holds no seat in this match. POST /api/game/start gave one for each "human".',
    );
  const conflict = whyNotNow(state, seat, ply, column);
  if (conflict) return refuse(409, conflict);
  const command = {
    type: 'answer',
    attempt: attemptOf(String(column), last.event.time),
    reading: { column },
  } as const;
  const stored = (await execute(engine, { state, seq: last.seq }, command)).at(-1);
  return stored ? accept(stored) : refuse(409, `The match has moved on from ply ${ply}.`);
}

function whyNotNow(state: MatchState, seat: Player, ply: number, column: number): string | null {
  const { moves } = state;
  if (!isMoveOwed(state)) return 'The match has ended.';
  if (ply !== moves.length) return `That move is for ply ${ply}, but the match is at ply ${moves.length}.`;
  if (seat !== playerAt(ply)) return `It is ${playerAt(ply)}'s turn, and this seat is ${seat}.`;
  const open = openColumns(moves);
  return open.includes(column) ? null : `Column ${column} is full. The open columns are ${open.join(', ')}.`;
}

/** Times a human's turn. Has NATS redeliver the event until the move is made, or ends the match when time is up. */
export async function keepClock(
  engine: Engine,
  state: MatchState,
  { event, seq, ack, redeliverIn }: Delivery<MatchEvent>,
): Promise<void> {
  const { timeout_ms } = seatOf(state, playerAt(state.moves.length));
  const entrance = state.over_a2a ? engine.entrances.a2a : engine.entrances.http;
  const leftMs = (): number => {
    const { isUp, since } = entrance.interval;
    // No move could be made while NATS or the gateway was down, so the clock restarts when they come back.
    const startedAt = Math.max(Date.parse(event.time), engine.bus.link.openedAt, since);
    return startedAt + (isUp ? timeout_ms : engine.abandonAfterMs) - Date.now();
  };
  // Check the gateway again before ending the match: the last check may predate an outage or the machine's sleep.
  if (leftMs() <= 0) await entrance.probe();
  const waitMs = Math.min(leftMs(), timeout_ms, LOOK_AT_CLOCK_EVERY_MS);
  if (waitMs > 0) return redeliverIn(waitMs);
  const fault = { kind: 'timeout', message: `No move within ${timeout_ms / 1000} s.` } as const;
  await execute(
    engine,
    { state, seq },
    entrance.interval.isUp
      ? { type: 'answer', attempt: attemptOf('', event.time), reading: { fault } }
      : { type: 'cancel', detail: 'No gateway has been there to take the move.' },
  );
  ack();
}

function attemptOf(reply: string, since: string): Attempt {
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
