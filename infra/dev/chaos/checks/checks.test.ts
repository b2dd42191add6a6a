import { expect, test } from 'vitest';
import { playOut } from '../../../../contracts/testing/fixtures.ts';
import { type InjectedFault, Journal } from '../journal.ts';
import type { Stores } from '../stores.ts';
import { cancelled, NOW, offerOf, soundEvidence, storedMatch } from '../testing/evidence.ts';
import { openWork } from './ending.ts';
import { CHECKS, type CheckName, violationsIn } from './index.ts';

type Doctor = (record: Journal & Stores) => unknown;

const TIMEOUT = { fault: { kind: 'timeout', message: 'No answer.' } } as const;
const onTheWire = (kind: string, server: string, client: string | null) =>
  ({ kind, server, client, from: NOW, to: NOW + 1 }) as InjectedFault;

const DOCTORED: Record<CheckName, Record<string, Doctor>> = {
  acknowledged: {
    'a lost match': ({ matches }) => matches.splice(1, 1),
    'a start that made two': ({ matches }) => matches.push({ ...matches[1]!, id: 'twin' }),
    'another move than the one posted': ({ acknowledged }) => Object.assign(acknowledged[1]!, { value: '6' }),
    'mail sent twice': ({ missions }) => missions[0]!.mail.push({ messageId: 'again', content: 'News' }),
    'a lost checkpoint': ({ missions }) => missions[0]!.checkpoints.pop(),
    'a doubled line': ({ rooms }) => rooms.push(rooms[1]!),
    'a lost A2A message': ({ a2aTasks }) => a2aTasks[0]!.events.shift(),
  },
  edits: {
    'an edit that another erased': ({ missions }) => missions[0]!.lines.pop(),
    'an edit made twice': ({ missions }) => missions[0]!.lines.push('Mine'),
  },
  tools: {
    'an invoice paid twice': ({ payments }) => payments.push('Invoice 1'),
  },
  logs: {
    'a gap': ({ matches }) => Object.assign(matches[0]!.log.at(-1)!.data, { index: 9 }),
    'a move out of turn': ({ matches }) => Object.assign(matches[0]!.log[2]!.data, { player: 'X' }),
    'a board that changed': ({ matches }) => Object.assign(matches[0]!.log[2]!.data, { moves: [6, 1] }),
    'the wrong winner': ({ matches }) => Object.assign(matches[0]!.log.at(-1)!.data, { winner_player: 'O' }),
    "a gap in a mission's": ({ missions }) => missions[0]!.events.shift(),
    "a gap in a tournament's": ({ tournaments }) => tournaments[0]!.log.splice(1, 1),
    'a game played twice': ({ matches }) => matches.push(matches[2]!),
  },
  copies: {
    'an event that history lacks': ({ matches }) => matches[0]!.history.events.splice(3, 1),
    'a wrong row': ({ matches }) => Object.assign(matches[0]!.history.rows[0]!, { winner: 'bob' }),
    'a result told twice': ({ matches }) => matches[0]!.results.push('agora.result.graded'),
    'a stale tournament': ({ tournaments }) => Object.assign(tournaments[0]!.history!, { index: 1 }),
    'an event that was not relayed': ({ missions }) => missions[0]!.relayed.pop(),
  },
  viewers: {
    'a skipped frame': ({ viewings }) => viewings[0]!.frames.splice(4, 1),
    'a stream that ended early': ({ viewings }) => viewings[0]!.frames.pop(),
    'one that ended before its mission': ({ viewings }) => viewings[1]!.frames.pop(),
    'a repeated frame': ({ viewings }) => viewings[1]!.frames.push(viewings[1]!.frames[1]!),
    'a line that a bot missed': ({ hearings }) => hearings.push({ bot: 'Bo', lines: ['Line a', 'Line c'] }),
    'a line that was never stored': ({ hearings }) => hearings.push({ bot: 'Bo', lines: ['Line z'] }),
  },
  forfeits: {
    'a loss on time': ({ matches }) => matches.push(storedMatch(playOut([TIMEOUT]))),
    'a cancel that nobody asked for': ({ matches }) => matches.push(storedMatch(cancelled(playOut([0])))),
    'an A2A task that failed in mid-match': ({ a2aTasks }) =>
      Object.assign(a2aTasks[0]!, { state: 'failed' }),
  },
  owners: {
    'a stale write that was accepted': ({ staleWrites }) =>
      Object.assign(staleWrites[0]!, { isRefused: false }),
    'one that was stored although refused': ({ missions }) =>
      missions[0]!.mail.push({ messageId: '', content: 'Stale' }),
    "both runners' replies": ({ missions }) =>
      Object.assign(missions[0]!, { transcripts: '[call 0] [call 1]' }),
    'two answers for a move': ({ matches }) => matches[0]!.log.splice(2, 0, matches[0]!.log[1]!),
    'an old turn offered again': ({ a2aTasks }) => a2aTasks[0]!.events.splice(3, 0, offerOf(0)),
  },
  finality: {
    'a second end': ({ matches }) => matches[0]!.log.push(matches[0]!.log.at(-1)!),
    'another end than the one told': ({ endings }) =>
      Object.assign(endings[0]!, { state: 'draw, won by nobody' }),
    'a tournament that ran again': ({ tournaments: [one] }) => one!.log.push(one!.log[0]!, one!.log[2]!),
    'a completed mission that was cancelled': ({ missions }) =>
      Object.assign(missions[0]!, { status: 'cancelled' }),
    'an A2A task that went on': ({ a2aTasks }) => a2aTasks[0]!.events.push(offerOf(4)),
  },
  budgets: {
    'one call too many': ({ calls }) => calls.push({ ...calls[3]!, question: 'step 2' }),
    'a call before its budget was raised': ({ budgets }) =>
      budgets.splice(0, 1, { ...budgets[0]!, calls: 0 }, { ...budgets[0]!, at: NOW + 4, calls: 9 }),
    'a call counted twice': ({ missions }) => Object.assign(missions[0]!, { spentUsd: 0.03 }),
  },
  repeats: {
    'a repeat with no fault': ({ faults }) => faults.pop(),
    "one for another service's death": ({ faults }) => Object.assign(faults[0]!, { part: 'game-engine-1' }),
    'one for a restart that drained': ({ faults }) => Object.assign(faults[0]!, { isDrained: true }),
    'one for a fault long before': ({ faults }) => Object.assign(faults[0]!, { from: 0, to: 1 }),
    'one for a slow wire': ({ faults }) => faults.splice(0, 1, onTheWire('delay', 'nats', null)),
    'one for a cut from MongoDB': ({ faults }) => faults.splice(0, 1, onTheWire('cut', 'mongodb', null)),
    'a second repeat by the sound runner': ({ calls }) => calls.push(calls[1]!),
  },
  poison: {
    'poison that nobody reported': ({ deadLetters }) => deadLetters.pop(),
    'a sound event that became a dead letter': ({ deadLetters }) =>
      deadLetters.push({ ...deadLetters[0]!, reason: 'failed' }),
  },
  ending: { 'work that is overdue': ({ overdue }) => overdue.push('a match has not ended') },
  processes: { 'a process that is left': ({ leftovers }) => leftovers.push('process 1') },
  surprises: { 'a crash': ({ surprises }) => surprises.push('history-1 exited with code 1.') },
  coverage: {
    'no chat': ({ hearings }) => hearings.pop(),
    'no cap reached': ({ tournaments }) => tournaments[0]!.log.splice(1, 1),
    'a fault in an idle stack': ({ faults }) => Object.assign(faults[0]!, { from: NOW + 1000 }),
  },
};

test('a sound record passes, and owes nothing', () => {
  const evidence = soundEvidence();
  expect(violationsIn(evidence)).toEqual([]);
  expect(openWork(evidence.stores)).toEqual([]);
});

test.each(
  Object.entries(DOCTORED).flatMap(([check, cases]) =>
    Object.entries(cases).map(([name, doctor]) => [check as CheckName, name, doctor] as const),
  ),
)('"%s" notices %s', (check, _name, doctor) => {
  const evidence = soundEvidence();
  doctor({ ...evidence.journal, ...evidence.stores });
  expect(CHECKS[check](evidence)).not.toEqual([]);
});

test('a runner that was cut off from NATS may be repeated', () => {
  const evidence = soundEvidence();
  evidence.journal.faults = [onTheWire('stall', 'nats', 'agent-runner-1')];
  expect(CHECKS.repeats(evidence)).toEqual([]);
});

test("a viewer may miss what follows a mission's end", () => {
  const evidence = soundEvidence();
  const { events } = evidence.stores.missions[0]!;
  events.push(events.at(-1)!);
  expect(CHECKS.viewers(evidence)).toEqual([]);
});

test('a run in which nothing happened fails', () => {
  const stores = { matches: [], tournaments: [], missions: [], a2aTasks: [], rooms: [], deadLetters: [] };
  const checks = violationsIn({ journal: new Journal(), stores }).map(({ check }) => check);
  expect(new Set(checks)).toEqual(new Set(['coverage']));
});

test.each<[string, (stores: Stores) => unknown]>([
  ['has not ended', ({ matches }) => matches.push(storedMatch(playOut([0])))],
  ['has not ended', ({ missions }) => Object.assign(missions[0]!, { status: 'paused' })],
  ['is not graded', ({ matches }) => Object.assign(matches[0]!.history, { isGraded: false })],
  ['history lags', ({ matches }) => matches[0]!.history.rows.pop()],
  ['NATS lags', ({ missions }) => missions[0]!.relayed.pop()],
])('work is open while something %s', (words, doctor) => {
  const { stores } = soundEvidence();
  doctor(stores);
  expect(openWork(stores)).toEqual([expect.stringContaining(words)]);
});
