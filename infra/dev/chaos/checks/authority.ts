/** Checks that no agent loses through our failure, no expired lease can write, and final states do not change. */
import { groupBy } from 'es-toolkit';
import { FORFEITS, hasEnded, hasMissionEnded, isCall } from '#contracts';
import { isFinal } from '../../../../services/a2a-gateway/admin.ts';
import { type Ending, markOf, outcomeOf } from '../journal.ts';
import type { StoredTask, Stores } from '../stores.ts';
import { turnIn } from '../workload/a2a.ts';
import { type Check, unless } from './check.ts';

/** Every agent of the run answers correctly and in time, so any fault counted against one is the stack's bug. */
export const noForfeitByUs: Check = ({ journal, stores: { matches, a2aTasks } }) => {
  const failed = a2aTasks.filter(({ state }) => state === 'failed' || state === 'rejected');
  // A task may fail before its first turn, while a service is away. It then cancels the match that it asked for.
  const mayBeCancelled = new Set([...journal.cancels, ...failed.map(({ id }) => id)]);
  return [
    ...matches.flatMap(({ id, log }) =>
      log.flatMap(({ type, data }) => {
        if (type === 'agora.match.rejected')
          return unless(
            !FORFEITS[data.fault.kind].rated,
            `match ${id} holds against ${data.agent}: ${data.fault.message}`,
          );
        if (type !== 'agora.match.ended' || data.reason === 'connect_four' || data.reason === 'draw')
          return [];
        const isWanted = data.reason === 'cancelled' && mayBeCancelled.has(id);
        return unless(isWanted, `match ${id} ended by ${data.reason}: ${data.detail}`);
      }),
    ),
    ...failed.flatMap((task) =>
      unless(
        task.state === 'failed' && pliesOffered(task).length === 0,
        `A2A task ${task.id} is ${task.state}`,
      ),
    ),
  ];
};

export const noSupersededOwnerWrote: Check = ({ journal, stores: { matches, missions, a2aTasks } }) => {
  const mail = new Set(missions.flatMap((mission) => mission.mail.map(({ content }) => content)));
  const transcripts = missions.map((mission) => mission.transcripts).join('');
  return [
    ...journal.staleWrites.flatMap(({ content, isRefused }) =>
      unless(isRefused && !mail.has(content), `"${content}" was taken under a lease that had ended`),
    ),
    ...Object.entries(groupBy(journal.calls, ({ question }) => question)).flatMap(([question, calls]) => {
      const stored = calls.filter((call) => transcripts.includes(markOf(call)));
      return unless(stored.length < 2, `${stored.length} replies to "${question}" are stored`);
    }),
    ...matches.flatMap(({ id, log }) => {
      const turns = log.filter(isCall).map(({ data }) => data.index);
      return unless(new Set(turns).size === turns.length, `match ${id} took two answers to one question`);
    }),
    ...a2aTasks.flatMap((task) => {
      const goesOn = pliesOffered(task).every((ply, place, all) => ply >= (all[place - 1] ?? 0));
      return unless(goesOn, `A2A task ${task.id} went back to an earlier turn`);
    }),
  ];
};

export const finalStatesStayFinal: Check = ({ journal, stores }) => {
  const histories = stateHistoriesOf(stores);
  return [
    ...histories.flatMap(({ kind, id, states }) => {
      const [final, ...later] = states.slice(states.findIndex((state) => state !== null));
      // A match has exactly one end event. Other logs may repeat their final state, for example to add a late cost.
      const stays = kind === 'match' ? later.length === 0 : later.every((state) => state === final);
      return unless(stays, `${kind} ${id} changed after it had ended as "${final}"`);
    }),
    ...journal.endings.flatMap(({ kind, id, state }) => {
      const stored = histories.find((history) => history.kind === kind && history.id === id)?.states.at(-1);
      return unless(
        stored === state,
        `a client heard ${kind} ${id} end as "${state}", and it is "${stored ?? 'open'}"`,
      );
    }),
  ];
};

/** The states that each match, tournament, mission and A2A task went through, with null for a state that is not final. */
export function stateHistoriesOf(
  stores: Stores,
): { kind: Ending['kind']; id: string; states: (string | null)[] }[] {
  return [
    ...stores.matches.map(({ id, log }) => ({
      kind: 'match' as const,
      id,
      states: log.map(({ type, data }) => (type === 'agora.match.ended' ? outcomeOf(data) : null)),
    })),
    ...stores.tournaments.map(({ id, log }) => ({
      kind: 'tournament' as const,
      id,
      states: log.map(({ data }) => (hasEnded(data) ? data.status : null)),
    })),
    ...stores.missions.map(({ id, events, status }) => ({
      kind: 'mission' as const,
      id,
      states: [
        ...events.flatMap(({ type, data }) =>
          type === 'agora.squad.mission_changed' ? data.mission.status : [],
        ),
        status,
      ].map((state) => (hasMissionEnded(state) ? state : null)),
    })),
    ...stores.a2aTasks.map(({ id, events, state }) => ({
      kind: 'a2a-task' as const,
      id,
      states: [...events.flatMap(({ kind, key }) => (kind === 'status' ? key : [])), state].map((each) =>
        isFinal(each) ? each : null,
      ),
    })),
  ];
}

function pliesOffered({ events }: StoredTask): number[] {
  return events.flatMap(({ kind, body }) => (kind === 'status' ? (turnIn(body)?.ply ?? []) : []));
}
