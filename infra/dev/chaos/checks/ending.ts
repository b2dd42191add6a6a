/** Checks that the run did every kind of work, and that all of it ended. */
import { groupBy } from 'es-toolkit';
import type { SquadEvent } from '#contracts';
import { ENDING_KINDS, FACT_KINDS } from '../journal.ts';
import type { Stores } from '../stores.ts';
import { TOURNAMENT_ACCOUNT } from '../workload/agents.ts';
import { stateHistoriesOf } from './authority.ts';
import { type Check, unless } from './check.ts';

/** Work that has not ended, and copies of logs that have not caught up. */
export function openWork(stores: Stores): string[] {
  return [
    ...stateHistoriesOf(stores).flatMap(({ kind, id, states }) =>
      unless(Boolean(states.at(-1)), `${kind} ${id} has not ended`),
    ),
    ...stores.matches.flatMap(({ id, log, history }) => [
      ...unless(history.rows[0]?.status === log.at(-1)?.data.status, `history lags behind match ${id}`),
      ...unless(history.isGraded, `match ${id} is not graded`),
    ]),
    ...stores.tournaments.flatMap(({ id, log, history }) =>
      unless(history?.index === log.at(-1)?.data.index, `history lags behind tournament ${id}`),
    ),
    ...stores.missions.flatMap(({ id, events, relayed }) =>
      unless(relayed.length >= events.length, `NATS lags behind mission ${id}`),
    ),
  ];
}

export const allWorkEnds: Check = ({ journal }) => journal.overdue;

export const noProcessIsLeft: Check = ({ journal }) =>
  journal.leftovers.map((what) => `${what} was left behind`);

export const nothingSurprised: Check = ({ journal }) => journal.surprises;

/** Checks that each kind of work occurred, since the other checks would also pass if nothing happened. */
export const everyKindOfWorkHappened: Check = ({ journal, stores }) => {
  const { acknowledged, endings, viewings, hearings, calls, staleWrites, faults } = journal;
  const events = stores.matches.flatMap(({ log }) => log);
  const movers = new Set(
    events.flatMap(({ type, data }) =>
      type === 'agora.match.moved' ? (data.player === 'X' ? data.kind_a : data.kind_b) : [],
    ),
  );
  const editsByGoal = Object.values(groupBy(journal.edits, ({ goal }) => goal));
  const wasResumed = (kind: string): boolean =>
    viewings.some((viewing) => viewing.kind === kind && viewing.resumes > 0 && viewing.isOver);
  const happened: Record<string, boolean> = {
    'viewer that resumed a match': wasResumed('match'),
    'viewer that resumed a mission': wasResumed('mission'),
    'cancelled match': events.some(({ data }) => data.status === 'cancelled'),
    'completed mission': stores.missions.some(({ status }) => status === 'completed'),
    'completed A2A task': stores.a2aTasks.some(({ state }) => state === 'completed'),
    'line heard by a bot': hearings.some(({ lines }) => lines.length > 0),
    'call in a tournament': calls.some(({ account }) => account === TOURNAMENT_ACCOUNT),
    'tournament at its cap': stores.tournaments.some(({ log }) =>
      log.some(({ data }) => data.status === 'paused'),
    ),
    'mission at its budget': stores.missions.some(({ events }) => events.some(isAtBudget)),
    'write under a lease that had ended': staleWrites.length > 0,
    'file that two agents changed': editsByGoal.some(
      (edits) => new Set(edits.map(({ line }) => line)).size > 1,
    ),
    payment: journal.payments.length > 0,
    poison: journal.poison.some(({ seq }) => seq !== null),
    fault: faults.length > 0,
  };
  for (const kind of FACT_KINDS)
    happened[`acknowledged ${kind}`] = acknowledged.some((fact) => fact.kind === kind);
  for (const kind of ENDING_KINDS) happened[`${kind} seen to end`] = endings.some((end) => end.kind === kind);
  for (const kind of ['builtin', 'api', 'command', 'human'] as const)
    happened[`move by a ${kind} player`] = movers.has(kind);
  const spans = stores.matches.map(({ log }) => log.map(({ time }) => Date.parse(time)));
  return [
    ...Object.entries(happened).flatMap(([what, did]) => unless(did, `there was no ${what}`)),
    ...faults.flatMap(({ kind, from }) =>
      unless(
        spans.some((times) => Math.min(...times) <= from && from <= Math.max(...times)),
        `no match was in play at the ${kind} of ${new Date(from).toISOString()}`,
      ),
    ),
  ];
};

function isAtBudget({ type, data }: SquadEvent): boolean {
  return type === 'agora.squad.mission_changed' && data.mission.pause?.reason === 'maxBudgetUsd';
}
