/** Checks that everything which was acknowledged is stored exactly once. */
import { groupBy } from 'es-toolkit';
import { z } from 'zod';
import type { Fact } from '../journal.ts';
import type { StoredMatch, StoredMission, Stores } from '../stores.ts';
import { type Check, unless } from './check.ts';

const messageSchema = z.object({ messageId: z.string() });

export const acknowledgedIsKeptOnce: Check = ({ journal, stores }) => {
  const nameOf = ({ kind, intent }: Fact): string => `${kind} "${intent}"`;
  const stored = groupBy(factsOf(stores), nameOf);
  return journal.acknowledged.flatMap((fact) => {
    const values = (stored[nameOf(fact)] ?? []).map(({ value }) => value);
    return unless(
      values.length === 1 && values[0] === fact.value,
      `${nameOf(fact)} was acknowledged as ${fact.value}, and is stored as ${values.join(' and ') || 'nothing'}`,
    );
  });
};

export const noEditIsLost: Check = ({ journal, stores }) =>
  journal.edits.flatMap(({ goal, line }) => {
    const lines = stores.missions.find((mission) => mission.goal === goal)?.lines ?? [];
    const count = lines.filter((each) => each === line).length;
    return unless(count === 1, `"${line}" was acknowledged in ${goal}, and its files hold it ${count} times`);
  });

export const noUnsafeToolRanTwice: Check = ({ journal }) =>
  Object.entries(groupBy(journal.payments, (invoice) => invoice)).flatMap(([invoice, { length }]) =>
    unless(length === 1, `${invoice} was paid ${length} times`),
  );

function factsOf({ matches, tournaments, missions, rooms, a2aTasks }: Stores): Fact[] {
  return [
    ...matches.flatMap(factsOfMatch),
    ...missions.flatMap(factsOfMission),
    ...tournaments.map(({ id, log }) => fact('tournament', String(log[0]?.data.seed), id)),
    ...rooms.flatMap(({ type, id, data }) =>
      type === 'agora.room.said' ? fact('line', data.content, id) : [],
    ),
    ...a2aTasks.flatMap(({ id, events }) =>
      events
        .filter(({ kind }) => kind === 'message')
        .map(({ body }) => fact('a2a-message', messageSchema.parse(body).messageId, id)),
    ),
  ];
}

function factsOfMatch({ id, log }: StoredMatch): Fact[] {
  return log.flatMap(({ type, data }) => {
    if (type === 'agora.match.moved') return fact('move', `${id} ${data.ply}`, String(data.column));
    return type === 'agora.match.started' && !data.tournament_id
      ? fact('match', data.opening.join(''), id)
      : [];
  });
}

function factsOfMission({ id, goal, tasks, mail, checkpoints }: StoredMission): Fact[] {
  return [
    fact('mission', goal, id),
    ...tasks.map(({ title, taskId }) => fact('task', title, taskId)),
    ...mail.map(({ content, messageId }) => fact('mail', content, messageId)),
    ...checkpoints.map(({ phase, checkpointId }) => fact('checkpoint', phase, checkpointId)),
  ];
}

function fact(kind: Fact['kind'], intent: string, value: string): Fact {
  return { kind, intent, value };
}
