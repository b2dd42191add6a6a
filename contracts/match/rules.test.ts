import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type FaultKind, faultKindSchema } from '../agents/attempt.ts';
import { whyUnplayable } from '../game/board.ts';
import { DRAWN_GAME, playOut, SEEDED, setupOf, TIME, X_WINS } from '../testing/fixtures.ts';
import { matchEventSchema, stateAfter } from './events.ts';
import { turnsOf } from './history.ts';
import { backoffMs, decide, isMoveOwed } from './rules.ts';
import { streamEventsOf } from './stream.ts';

const fault = (kind: FaultKind, retry_after_ms?: number) => ({
  fault: { kind, message: `${kind}.`, retry_after_ms },
});
const times = <Item>(count: number, item: Item) => Array.from({ length: count }, () => item);
const FULL_COLUMN = times(6, 3);

test.each([
  ['four in a row', X_WINS, { reason: 'connect_four', winner: 'ada', winner_player: 'X', rated: true }],
  ['a full board', DRAWN_GAME, { reason: 'draw', winner: null, winning_cells: null, rated: true }],
  ['a timeout', [3, fault('timeout')], { reason: 'timeout', winner: 'ada', detail: 'timeout.', rated: true }],
  ['a crash', [fault('agent_error')], { reason: 'agent_error', winner: 'bob', rated: true }],
  [
    'a second unreadable reply',
    times(2, fault('invalid_reply')),
    { reason: 'invalid_reply', winner: 'bob', rated: true },
  ],
  [
    'a third full column',
    [...FULL_COLUMN, 3, 3, 3],
    { reason: 'column_full', winner: 'bob', moves: FULL_COLUMN },
  ],
  ['a refused login', [fault('provider_refused')], { reason: 'agent_error', rated: false }],
  ['a lasting outage', times(7, fault('provider_unavailable')), { reason: 'agent_error', rated: false }],
])('%s ends the match, and nothing less does', (_name, answers, outcome) => {
  expect(playOut(answers).at(-1)).toMatchObject({
    type: 'agora.match.ended',
    data: { status: 'finished', ...outcome },
  });
  expect(isMoveOwed(stateAfter(playOut(answers.slice(0, -1)).at(-1)!))).toBe(true);
});

test('faults count within a turn and by kind, and an outage that passes leaves the match rated', () => {
  const stumbles = [fault('invalid_reply'), ...times(6, fault('provider_unavailable'))];
  const events = playOut(X_WINS.flatMap((column) => [...stumbles, column]));
  expect(events.at(-1)?.data).toMatchObject({ reason: 'connect_four', rated: true });
});

test("the backoff doubles, honours the provider's wish, and is bounded", () => {
  const after = (...answers: ReturnType<typeof fault>[]) => backoffMs(stateAfter(playOut(answers).at(-1)!));
  expect([1, 2, 3, 6].map((count) => after(...times(count, fault('provider_unavailable'))))).toEqual([
    1000, 2000, 4000, 32_000,
  ]);
  expect(after(fault('provider_unavailable', 9000))).toBe(9000);
  expect(after(fault('provider_unavailable', 86_400_000))).toBe(300_000);
  expect(after(fault('provider_unavailable'), fault('invalid_reply'))).toBe(0);
});

test('a win whose ending was lost is settled, and cannot be cancelled away', () => {
  const [moved, ended] = playOut(X_WINS).slice(-2);
  expect(decide(stateAfter(moved!), { type: 'settle' }, TIME)).toEqual([ended]);
  expect(decide(stateAfter(moved!), { type: 'cancel', detail: '' }, TIME)).toEqual([ended]);
  expect(decide(stateAfter(ended!), { type: 'cancel', detail: '' }, TIME)).toEqual([]);
});

test('a cancelled match has no winner and is unrated', () => {
  const [cancelled] = decide(stateAfter(playOut([3]).at(-1)!), { type: 'cancel', detail: 'Enough.' }, TIME);
  expect(cancelled?.data).toMatchObject({
    status: 'cancelled',
    reason: 'cancelled',
    winner: null,
    rated: false,
  });
});

test('an answer from another configuration than the pinned one unrates the match', () => {
  const events = playOut(X_WINS, { attempt: { config_id: 'bbbbbbbbbbbb' } });
  expect(events.at(-1)?.data).toMatchObject({ reason: 'connect_four', rated: false });
});

test('after an opening of odd length, O moves first', () => {
  const events = playOut([4], { setup: setupOf({ opening: [3] }) });
  expect(turnsOf(events, [])).toMatchObject([{ ply: 1, player: 'O', agent: 'bob', column: 4 }]);
  expect(events.at(-1)?.data.moves).toEqual([3, 4]);
});

test('whatever agents answer, the log is gapless, legal, valid and ends once', () => {
  const answer = fc.oneof(
    { weight: 30, arbitrary: fc.integer({ min: 0, max: 6 }) },
    { weight: 1, arbitrary: fc.constantFrom(...faultKindSchema.options).map((kind) => fault(kind)) },
  );
  fc.assert(
    fc.property(fc.array(answer, { minLength: 130, maxLength: 130 }), (answers) => {
      const events = playOut(answers, { attempt: { reply: 'private words' } });
      expect(events.map((event) => event.data.index)).toEqual([...events.keys()]);
      expect(events.findIndex((event) => event.type === 'agora.match.ended')).toBe(events.length - 1);
      expect(whyUnplayable(events.at(-1)!.data.moves.slice(0, -1))).toBeNull();
      expect(events.map((event) => matchEventSchema.parse(JSON.parse(JSON.stringify(event))))).toEqual(
        events,
      );
      expect(turnsOf(events, []).flatMap((turn) => turn.attempts)).toHaveLength(events.length - 2);
      expect(JSON.stringify(events.flatMap(streamEventsOf))).not.toContain('private words');
    }),
    SEEDED,
  );
});
