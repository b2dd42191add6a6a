/** The rules of a tournament: a pure function from a state and a command to the resulting events. */
import {
  accept,
  type Entrant,
  envelope,
  hasEnded,
  isOwnTableOnly,
  type MatchState,
  type Result,
  type Snapshot,
  type Spend,
  type TournamentEvent,
  type TournamentPlan,
  type TournamentRequest,
  type TournamentState,
  totalSpend,
} from '#contracts';
import { whyFailing } from '../studies/backoff.ts';
import { capReached } from '../studies/caps.ts';
import { type Resumption, resumed } from '../studies/resume.ts';
import { newStudy, pauseFor, refuseEnded, timesAt, whyAbandoned } from '../studies/study.ts';
import { isComparisonOver, startComparison, withCalls } from './comparison.ts';
import { type EndedMatch, withResult, withRetry, withRunningSpend } from './results.ts';
import { nextFixture, openFixtures } from './schedule.ts';

export type TournamentCommand =
  /** Schedules the next match, as `match_id`, or ends the tournament. `offered` holds the agents that have a runner. */
  | { type: 'proceed'; offered: ReadonlySet<string>; match_id: string }
  | { type: 'report'; match: EndedMatch }
  /** Adds the cost of a call that played no move, and that is therefore in no match's spend. */
  | { type: 'charge'; match_id: string; attempt_id: string; agent: string; spend: Spend }
  | { type: 'pause' }
  | { type: 'halt-at-cap'; running: readonly MatchState[] }
  | ({ type: 'resume'; running: readonly MatchState[] } & Resumption)
  | { type: 'cancel' };

type Step =
  | { name: 'started' | 'paused' | 'resumed' | 'cancelled' | 'finished'; state: TournamentState }
  | { name: 'scheduled' | 'scored' | 'voided'; state: TournamentState; match_id: string }
  | { name: 'charged'; state: TournamentState; match_id: string; attempt_id: string };

export function open(
  tournament_id: string,
  request: TournamentRequest & { seed: number; margin?: number },
  plan: TournamentPlan,
  time: string,
  snapshot?: Snapshot,
): TournamentEvent {
  const state: TournamentState = {
    tournament_id,
    ...newStudy(request, plan.agents, time),
    format: request.format ?? 'round_robin',
    pairs: request.pairs,
    seed: request.seed,
    openings_version: 1,
    own_table_only: isOwnTableOnly(request, plan),
    pairings: plan.pairings,
    running: [],
    to_replay: [],
    given_up: 0,
    ...(request.margin !== undefined && startComparison(request.margin, request.pairs)),
  };
  return {
    ...eventOf({ name: 'started', state }),
    type: 'agora.tournament.started',
    data: { ...state, snapshot },
  };
}

/**
 * The events that a command adds: none if there is nothing to do, so commands are safe to repeat. `charge` is the
 * exception, and `chargeOnce` guards it.
 */
export function decide(
  state: TournamentState,
  command: TournamentCommand,
  time: string,
): Result<TournamentEvent[]> {
  const steps = stepsOf(state, command, time);
  if (!steps.ok) return steps;
  const stamp = timesAt(state, time);
  return accept(
    steps.value.map((step, place) =>
      eventOf({ ...step, state: { ...step.state, ...stamp, index: state.index + place + 1 } }),
    ),
  );
}

function stepsOf(state: TournamentState, command: TournamentCommand, time: string): Result<Step[]> {
  if (command.type === 'report') return accept(report(state, command.match, time));
  if (command.type === 'charge') return accept([charge(state, command)]);
  if (hasEnded(state)) {
    const isNoOp = command.type === 'proceed' || (command.type === 'cancel' && state.status === 'cancelled');
    return isNoOp ? accept([]) : refuseEnded('tournament', state);
  }
  switch (command.type) {
    case 'proceed':
      return accept(proceed(state, command, time));
    case 'pause':
      return accept(pauseFor('Paused on request.', state));
    case 'halt-at-cap':
      return accept(pauseFor(capReached(withRunningSpend(state, command.running)), state));
    case 'resume': {
      const after = resumed(state, command, withRunningSpend(state, command.running));
      return after.ok ? accept([{ name: 'resumed', state: after.value }]) : after;
    }
    case 'cancel':
      return accept(cancelFor('Cancelled on request.', state));
  }
}

function proceed(
  state: TournamentState,
  { offered, match_id }: TournamentCommand & { type: 'proceed' },
  time: string,
): Step[] {
  if (isComparisonOver(state) || state.running.length + openFixtures(state).length === 0) {
    return [{ name: 'finished', state: { ...state, status: 'finished', reason: null } }];
  }
  const hasRoom = state.status === 'running' && state.running.length < state.concurrency;
  const fixture = hasRoom ? nextFixture(state, offered, time) : undefined;
  if (!fixture) {
    const abandoned = whyAbandoned(state, time);
    return abandoned ? cancelFor(abandoned, state) : [];
  }
  const cap = capReached(state);
  if (cap) return pauseFor(cap, state);
  const isRetry = state.to_replay.includes(fixture);
  const scheduled = {
    ...state,
    running: [...state.running, { ...fixture, match_id }],
    to_replay: state.to_replay.filter((other) => other !== fixture),
    pairings: state.pairings.map((pairing, place) =>
      place === fixture.pairing && !isRetry ? { ...pairing, begun: pairing.begun + 1 } : pairing,
    ),
  };
  return [{ name: 'scheduled', state: scheduled, match_id }];
}

function report(state: TournamentState, match: EndedMatch, time: string): Step[] {
  const { match_id } = match;
  const fixture = state.running.find((running) => running.match_id === match_id);
  if (!fixture) return [];
  const after = (match.rated ? withResult : withRetry)(state, fixture, match, time);
  return [
    { name: match.rated ? 'scored' : 'voided', state: after, match_id },
    ...pauseFor(whyFailing(after.entrants), after),
  ];
}

function charge(
  state: TournamentState,
  { match_id, attempt_id, agent, spend }: TournamentCommand & { type: 'charge' },
): Step {
  // We aborted this call ourselves, for example at a restart, so its unknown cost must not pause the tournament.
  const charged = (entrant: Entrant): Entrant => ({
    ...entrant,
    spend: totalSpend(entrant.spend, spend),
    excused_calls: entrant.excused_calls + spend.unpriced_calls,
  });
  const entrants = state.entrants.map((entrant) => (entrant.id === agent ? charged(entrant) : entrant));
  return { name: 'charged', state: withCalls({ ...state, entrants }, 1), match_id, attempt_id };
}

function cancelFor(reason: string, state: TournamentState): Step[] {
  return [{ name: 'cancelled', state: { ...state, status: 'cancelled', reason } }];
}

function eventOf(step: Step): TournamentEvent {
  const { tournament_id, index, updated_at } = step.state;
  const about = envelope('game-engine', {
    id: `${tournament_id}:${index}`,
    subject: tournament_id,
    time: updated_at,
  });
  if (step.name === 'charged') {
    const { state, match_id, attempt_id } = step;
    return { ...about, type: 'agora.tournament.charged', data: { ...state, match_id, attempt_id } };
  }
  return 'match_id' in step
    ? { ...about, type: `agora.tournament.${step.name}`, data: { ...step.state, match_id: step.match_id } }
    : { ...about, type: `agora.tournament.${step.name}`, data: step.state };
}
