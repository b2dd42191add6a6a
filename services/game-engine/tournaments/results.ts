/** Updates a tournament's state with the result of one match. */
import { pick } from 'es-toolkit';
import {
  type Entrant,
  entrantAt,
  type Fixture,
  FORFEITS,
  hasEnded,
  isPlayedOut,
  type MatchState,
  type Outcome,
  type Pairing,
  paidCallsOf,
  playerAt,
  seatOf,
  spendBy,
  spendIn,
  type TournamentState,
} from '#contracts';
import { afterFailure, isBackingOff } from '../studies/backoff.ts';
import { withCalls, withGame } from './comparison.ts';
import { pairingOf } from './schedule.ts';

export type EndedMatch = MatchState & Outcome;

const MAX_RETRIES = 2;

/** Scores a rated game. */
export function withResult(
  state: TournamentState,
  fixture: Fixture,
  match: EndedMatch,
  time: string,
): TournamentState {
  const scored = pairingOf(state, fixture);
  const winner = state.entrants.findIndex(({ id }) => id === match.winner);
  const tally = winner === scored.a ? 'wins_a' : winner === scored.b ? 'wins_b' : 'draws';
  const hasRecovered = (entrant: Entrant): boolean =>
    [match.agent_a, match.agent_b].includes(entrant.id) && !isBackingOff(entrant, time);
  const closed = withGame(withoutMatch(state, match), fixture, { wins_a: 1, draws: 0, wins_b: -1 }[tally]);
  return {
    ...closed,
    pairings: state.pairings.map((pairing) =>
      pairing === scored ? { ...withPlayedOut(state, pairing, match), [tally]: pairing[tally] + 1 } : pairing,
    ),
    entrants: closed.entrants.map((entrant) =>
      hasRecovered(entrant) ? { ...entrant, trouble: null } : entrant,
    ),
  };
}

/** Counts a game that ended on the board, for cost estimates. Games with no calls are skipped, to keep events small. */
function withPlayedOut(state: TournamentState, pairing: Pairing, match: EndedMatch): Pairing {
  if (!isPlayedOut(match.reason) || match.spend_a.calls + match.spend_b.calls === 0) return pairing;
  const { games = 0, calls_a = 0, calls_b = 0 } = pairing.played_out ?? {};
  const callsOf = (place: number): number => paidCallsOf(spendIn(match, entrantAt(state, place).id));
  return {
    ...pairing,
    played_out: {
      games: games + 1,
      calls_a: calls_a + callsOf(pairing.a),
      calls_b: calls_b + callsOf(pairing.b),
    },
  };
}

/**
 * Queues an unrated game for a retry, at most MAX_RETRIES times. If an agent that was already failing fails before it
 * makes a move, the game does not use up a retry. The agent backs off instead, so that an outage costs no games.
 */
export function withRetry(
  state: TournamentState,
  fixture: Fixture,
  match: EndedMatch,
  time: string,
): TournamentState {
  const closed = withoutMatch(state, match);
  if (hasEnded(state)) return closed;
  const { pairing, game, replays } = fixture;
  const fault = match.reason === 'agent_error' ? match.faults.at(-1) : undefined;
  const failedId =
    fault && !FORFEITS[fault.kind].rated ? seatOf(match, playerAt(match.moves.length)).id : null;
  const failed = closed.entrants.find(({ id }) => id === failedId);
  const entrants = closed.entrants.map((entrant) =>
    fault && entrant === failed ? afterFailure(entrant, pick(fault, ['kind', 'message']), time) : entrant,
  );
  // After two plies both agents have moved, so the failing agent was not down for the whole game.
  const hadMoved = match.moves.length - match.opening.length >= 2;
  const used = failed?.trouble && !hadMoved ? replays : replays + 1;
  return used > MAX_RETRIES
    ? { ...withGame(closed, fixture, null), entrants, given_up: state.given_up + 1 }
    : { ...closed, entrants, to_replay: [...state.to_replay, { pairing, game, replays: used }] };
}

function withoutMatch(state: TournamentState, match: EndedMatch): TournamentState {
  const hasCrashed = match.reason === 'agent_error' && match.faults.at(-1)?.kind === 'agent_error';
  const crashed = hasCrashed ? seatOf(match, playerAt(match.moves.length)).id : undefined;
  // Each event between `started` and `ended` is one call. A match's spend would leave out the built-in bots' calls.
  const calls = match.index - 1;
  return {
    ...withCalls(state, calls, crashed),
    running: state.running.filter(({ match_id }) => match_id !== match.match_id),
    entrants: state.entrants.map((entrant) => ({ ...entrant, spend: spendBy(entrant, [match]) })),
  };
}

/** The state with its running matches' spend added. A match that has been counted since it was read is left out. */
export function withRunningSpend(state: TournamentState, running: readonly MatchState[]): TournamentState {
  const unreported = running.filter((match) =>
    state.running.some(({ match_id }) => match_id === match.match_id),
  );
  return {
    ...state,
    entrants: state.entrants.map((entrant) => ({ ...entrant, spend: spendBy(entrant, unreported) })),
  };
}
