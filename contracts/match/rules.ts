/**
 * The rules of a match, as pure functions: `decide` turns a command into events, and `evolve` applies one to the state.
 * Whether a match is over follows from its state alone. So if a crash comes between a winning move and its `ended`
 * event, the `settle` command adds the missing event.
 */

import type { Configuration } from '../agents/agents.ts';
import type { Attempt, Fault, FaultKind } from '../agents/attempt.ts';
import { NO_SPEND, spendOf, totalSpend } from '../agents/spend.ts';
import { exponentialBackoffMs } from '../bus/backoff.ts';
import { envelope } from '../bus/cloud-event.ts';
import { CELLS, heightOf, opponentOf, type Player, playerAt, ROWS, winningCells } from '../game/board.ts';
import type { MatchEvent } from './events.ts';
import { type EndReason, type MatchSetup, type MatchState, type Outcome, seatOf } from './match.ts';
import { hasHuman, UNRATED_REASONS } from './unrated.ts';

/** For each kind of fault: how many in one turn end the match, the reason given, and whether the result is still rated. */
export const FORFEITS: Record<FaultKind, { after: number; reason: EndReason; rated: boolean }> = {
  invalid_reply: { after: 2, reason: 'invalid_reply', rated: true },
  column_full: { after: 3, reason: 'column_full', rated: true },
  timeout: { after: 1, reason: 'timeout', rated: true },
  agent_error: { after: 1, reason: 'agent_error', rated: true },
  provider_unavailable: { after: 7, reason: 'agent_error', rated: false },
  provider_refused: { after: 1, reason: 'agent_error', rated: false },
};

const FIRST_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 300_000;

export type Reading = { column: number } | { fault: Fault };

export type MatchCommand =
  | { type: 'answer'; attempt: Attempt; reading: Reading }
  | { type: 'cancel'; detail: string }
  | { type: 'settle' };

type Ending = Omit<Outcome, 'winner' | 'duration_ms'> & { rated: boolean };

type Fact =
  | { type: 'moved'; attempt: Attempt; column: number }
  | { type: 'rejected'; attempt: Attempt; fault: Fault }
  | { type: 'ended'; ending: Ending };

export function start(
  setup: MatchSetup,
  [configuration_a, configuration_b]: [Configuration, Configuration],
  time: string,
  whyUnrated?: string,
): MatchEvent {
  const state: MatchState = {
    ...setup,
    index: 0,
    status: 'playing',
    started_at: time,
    moves: setup.opening,
    faults: [],
    spend_a: NO_SPEND,
    spend_b: NO_SPEND,
    rated: true,
  };
  return {
    ...envelopeOf(state, time),
    type: 'agora.match.started',
    data: {
      ...unratedFor(hasHuman(setup) ? UNRATED_REASONS.human : whyUnrated, state),
      configuration_a,
      configuration_b,
    },
  };
}

/** The events that a command adds to a match; none when it has ended or there is nothing to do. */
export function decide(state: MatchState, command: MatchCommand, time: string): MatchEvent[] {
  const fact = nextFact(state, command);
  if (!fact) return [];
  const next = evolve(state, fact);
  return [eventOf(fact, state, next, time), ...decide(next, { type: 'settle' }, time)];
}

export function isMoveOwed(state: MatchState): boolean {
  return state.status === 'playing' && endingOf(state) === null;
}

/** The wait before asking the agent again, from the last event. It is 0 unless the provider was just unavailable. */
export function backoffMs({ faults }: MatchState): number {
  const last = faults.at(-1);
  if (last?.kind !== 'provider_unavailable') return 0;
  const doubled = exponentialBackoffMs(countOf(last.kind, faults), FIRST_BACKOFF_MS);
  return Math.min(Math.max(doubled, last.retry_after_ms ?? 0), MAX_BACKOFF_MS);
}

function nextFact(state: MatchState, command: MatchCommand): Fact | null {
  if (state.status !== 'playing') return null;
  const ending = endingOf(state);
  if (ending) return { type: 'ended', ending };
  switch (command.type) {
    case 'settle':
      return null;
    case 'cancel':
      return {
        type: 'ended',
        ending: { ...endingWith('cancelled', null), detail: command.detail, rated: false },
      };
    case 'answer': {
      const { attempt, reading } = command;
      if ('fault' in reading) return { type: 'rejected', attempt, fault: reading.fault };
      const { column } = reading;
      if (heightOf(state.moves, column) < ROWS) return { type: 'moved', attempt, column };
      return {
        type: 'rejected',
        attempt,
        fault: { kind: 'column_full', message: `Column ${column} is full.` },
      };
    }
  }
}

function evolve(state: MatchState, fact: Fact): MatchState {
  const index = state.index + 1;
  if (fact.type === 'ended') {
    const status = fact.ending.reason === 'cancelled' ? 'cancelled' : 'finished';
    const why = status === 'cancelled' ? UNRATED_REASONS.cancelled : UNRATED_REASONS.blameless;
    return unratedFor(fact.ending.rated ? undefined : why, { ...state, index, status });
  }
  const player = playerAt(state.moves.length);
  // If a bot's files were edited during the match, it is no longer the configuration that began the match.
  const isEdited = fact.attempt.config_id !== seatOf(state, player).config_id;
  const side = player === 'X' ? 'spend_a' : 'spend_b';
  const called = unratedFor(isEdited ? UNRATED_REASONS.edited : undefined, {
    ...state,
    index,
    [side]: totalSpend(state[side], spendOf(fact.attempt)),
  });
  return fact.type === 'moved'
    ? { ...called, moves: [...state.moves, fact.column], faults: [] }
    : { ...called, faults: [...state.faults, fact.fault] };
}

/** Marks the match as unrated if there is a reason. A match that is already unrated keeps its first reason. */
function unratedFor(reason: string | undefined, state: MatchState): MatchState {
  return reason && state.rated ? { ...state, rated: false, unrated_reason: reason } : state;
}

function endingOf({ moves, faults }: MatchState): Ending | null {
  const waiting = opponentOf(playerAt(moves.length));
  const cells = winningCells(moves);
  if (cells) return { ...endingWith('connect_four', waiting), winning_cells: cells };
  if (moves.length === CELLS) return endingWith('draw', null);
  const fault = faults.at(-1);
  if (!fault) return null;
  const { after, reason, rated } = FORFEITS[fault.kind];
  if (countOf(fault.kind, faults) < after) return null;
  return { ...endingWith(reason, waiting), detail: fault.message, rated };
}

function endingWith(reason: EndReason, winner_player: Player | null): Ending {
  return { reason, winner_player, winning_cells: null, detail: null, rated: true };
}

function countOf(kind: FaultKind, faults: readonly Fault[]): number {
  return faults.filter((fault) => fault.kind === kind).length;
}

function eventOf(fact: Fact, before: MatchState, after: MatchState, time: string): MatchEvent {
  const common = envelopeOf(after, time);
  if (fact.type === 'ended') {
    const { winner_player } = fact.ending;
    const winner = winner_player && seatOf(after, winner_player).id;
    const duration_ms = Math.max(0, Date.parse(time) - Date.parse(after.started_at));
    return { ...common, type: 'agora.match.ended', data: { ...fact.ending, ...after, winner, duration_ms } };
  }
  const ply = before.moves.length;
  const player = playerAt(ply);
  const data = { ...after, ply, player, agent: seatOf(after, player).id, attempt: fact.attempt };
  return fact.type === 'moved'
    ? { ...common, type: 'agora.match.moved', data: { ...data, column: fact.column } }
    : { ...common, type: 'agora.match.rejected', data: { ...data, fault: fact.fault } };
}

function envelopeOf({ match_id, index }: MatchState, time: string): ReturnType<typeof envelope> {
  return envelope('game-engine', { id: `${match_id}:${index}`, subject: match_id, time });
}
