/** Seat tokens and moves for the `human` seat, whose moves come from a client instead of a runner. */

import { mapValues } from 'es-toolkit';
import {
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
import { hashOf, isTokenFor } from '#kit';
import { type Engine, execute } from '../engine.ts';
import { humanAttempt } from '../matches/human-turn.ts';

const PLAYERS: readonly Player[] = ['X', 'O'];

function purposeOf(matchId: string, player: Player): string {
  return `seat ${matchId} ${player}`;
}

/** The tokens are derived, not stored, so no event contains them and a repeated start request returns the same. */
export function seatTokensOf(
  engine: Engine,
  matchId: string,
  { agent_a, agent_b }: StartRequest,
): StartResponse['seat_tokens'] {
  const seats = PLAYERS.filter((player) => (player === 'X' ? agent_a : agent_b) === HUMAN.id);
  return seats.length === 0
    ? undefined
    : Object.fromEntries(
        seats.map((player) => [player, engine.bus.link.secretFor(purposeOf(matchId, player))]),
      );
}

export function seatHashesOf(...match: Parameters<typeof seatTokensOf>): MatchState['seat_hashes'] {
  const tokens = seatTokensOf(...match);
  return tokens && mapValues(tokens, (token) => token && hashOf(token));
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
      isTokenFor(engine.bus, purposeOf(match_id, player), seat_token, state.seat_hashes?.[player]),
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
    attempt: humanAttempt(String(column), last.event.time),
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
