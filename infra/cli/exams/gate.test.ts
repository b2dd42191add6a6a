import { expect, test } from 'vitest';
import { whyUnmet } from './gate.ts';

const FINISHED = { status: 'finished', agents: ['ada', 'bob'], crashes: [0, 0], voided: false };

test.each([
  [{ verdict: 'better' }, null, null],
  [{ verdict: 'better', crashes: [0, 4] }, null, null],
  [{ verdict: 'same' }, /the same/, null],
  [{ verdict: 'worse' }, /worse/, /worse/],
  [{ verdict: 'undecided' }, /undecided/, /undecided/],
  [{ verdict: 'undecided', status: 'paused' }, /is paused/, /is paused/],
  [{ verdict: 'undecided', status: 'cancelled' }, /was cancelled/, /was cancelled/],
  [{ verdict: 'better', voided: true }, /void/, /void/],
  [{ verdict: 'better', crashes: [1, 0] }, /ada crashed 1 time/, /ada crashed 1 time/],
  [{ verdict: 'same', crashes: [30, 30] }, /ada crashed 30 times/, /ada crashed 30 times/],
])('%j fails "better" with %s, and "not-worse" with %s', (view, ...reasons) => {
  const found = (['better', 'not-worse'] as const).map((need) => whyUnmet(need, { ...FINISHED, ...view }));
  expect(found).toEqual(reasons.map((reason) => reason && expect.stringMatching(reason)));
});
