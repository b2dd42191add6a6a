/** The rules that tournaments and exams share. Both are studies: agents under limits, which can be paused and resumed. */
import { randomInt } from 'node:crypto';
import { pick } from 'es-toolkit';
import {
  type Announcement,
  ASSUMED_CALL_USD,
  assumedCallUsd,
  DEFAULT_TOURNAMENT_CONCURRENCY,
  type Entrant,
  isSameAgent,
  NO_SPEND,
  type Refusal,
  type ResumeRequest,
  type RosterEntry,
  refuse,
  rosterOf,
  type TournamentState,
} from '#contracts';

/** An idle study is cancelled after this many days, because the logs cannot be purged while it is open. */
const MAX_IDLE_DAYS = 30;
const MAX_RANDOM_SEED = 1_000_000;

export type Study = Pick<
  TournamentState,
  | 'index'
  | 'status'
  | 'reason'
  | 'concurrency'
  | 'max_cost_usd'
  | 'max_calls'
  | 'started_at'
  | 'updated_at'
  | 'active_ms'
  | 'entrants'
>;

export function randomSeed(): number {
  return randomInt(MAX_RANDOM_SEED);
}

export function newStudy(
  request: ResumeRequest & { move_timeout_ms?: number },
  agents: readonly RosterEntry[],
  time: string,
): Study {
  return {
    index: 0,
    status: 'running',
    reason: null,
    concurrency: request.concurrency ?? DEFAULT_TOURNAMENT_CONCURRENCY,
    max_cost_usd: request.max_cost_usd ?? null,
    max_calls: request.max_calls ?? null,
    started_at: time,
    updated_at: time,
    active_ms: 0,
    entrants: agents.map((agent) => ({
      ...pick(agent, ['id', 'config_id', 'kind', 'has_price']),
      timeout_ms: request.move_timeout_ms ?? agent.timeout_ms,
      assumed_call_usd: assumedCallUsd(agent) ?? ASSUMED_CALL_USD,
      spend: NO_SPEND,
      excused_calls: 0,
      trouble: null,
    })),
  };
}

/** The times that the study's next event carries. */
export function timesAt(study: Study, time: string): Pick<Study, 'updated_at' | 'active_ms'> {
  const passedMs = study.status === 'running' ? Math.max(0, idleMsOf(study, time)) : 0;
  return { updated_at: time, active_ms: study.active_ms + passedMs };
}

/** The reason to cancel a study that has long had no event, or null. */
export function whyAbandoned(study: Study, time: string): string | null {
  const isAbandoned = idleMsOf(study, time) >= MAX_IDLE_DAYS * 24 * 3_600_000;
  return isAbandoned ? `It stood still for ${MAX_IDLE_DAYS} days.` : null;
}

function idleMsOf({ updated_at }: Study, time: string): number {
  return Date.parse(time) - Date.parse(updated_at);
}

/** The step that pauses a study for this reason. There is none without a reason, or if the study is not running. */
export function pauseFor<State extends Study>(
  reason: string | null,
  state: State,
): [] | [{ name: 'paused'; state: State }] {
  return reason && state.status === 'running'
    ? [{ name: 'paused', state: { ...state, status: 'paused', reason } }]
    : [];
}

export function refuseEnded(noun: 'tournament' | 'exam', { status }: Study): Refusal {
  return refuse(409, `The ${noun} ${status === 'finished' ? 'has finished' : 'was cancelled'}.`);
}

/** The entrants whose calls have a known cost now. A price may have been added since the study began. */
export function pricedAmong(
  entrants: readonly Entrant[],
  announcements: readonly Announcement[],
): Set<string> {
  const priced = rosterOf(announcements).filter(
    (agent) => agent.has_price && entrants.some((entrant) => isSameAgent(entrant, agent)),
  );
  return new Set(priced.map(({ id }) => id));
}
