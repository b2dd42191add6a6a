import { expect, test } from 'vitest';
import { changedLimits, readField } from '../runs/form-input.ts';
import { entrantsOf, readRequest } from './form-input.ts';

const OFFERED = ['ada', 'bob', 'cy'];

test('a gauntlet puts its challenger first, and drops agents that are repeated or not on offer', () => {
  const draft = { agents: 'ada,human,bob,ada,cy', challenger: 'cy' };
  expect(entrantsOf({ ...draft, format: 'gauntlet' }, OFFERED)).toEqual(['cy', 'ada', 'bob']);
  expect(entrantsOf(draft, OFFERED)).toEqual(['ada', 'bob', 'cy']);
});

test('a draft becomes a request', () => {
  expect(readRequest({ agents: 'ada,bob', cost: ' $2.50', timeout: '1.5', seed: '0' }, OFFERED)).toEqual({
    ok: true,
    value: {
      agents: ['ada', 'bob'],
      format: 'round_robin',
      pairs: 5,
      max_cost_usd: 2.5,
      move_timeout_ms: 1500,
      seed: 0,
    },
  });
});

test('a budget chooses the pairs, unless they are given too', () => {
  const draft = { agents: 'ada,bob', budget: '$10' };
  const value = { agents: ['ada', 'bob'], format: 'round_robin', budget_usd: 10 };
  expect(readRequest(draft, OFFERED)).toEqual({ ok: true, value });
  expect(readRequest({ ...draft, pairs: '9' }, OFFERED)).toEqual({ ok: true, value: { ...value, pairs: 9 } });
});

test.each([{ agents: 'ada' }, { agents: 'ada,bob', cost: 'ten' }])('%j is no request', (draft) => {
  expect(readRequest(draft, OFFERED).ok).toBe(false);
});

test.each([
  ['pairs', '0'],
  ['pairs', '1.5'],
  ['concurrency', '65'],
  ['cost', '1,500'],
  ['cost', '0'],
  ['calls', '0x10'],
] as const)('%s may not be %s', (field, text) => {
  expect(readField({ [field]: text }, field).ok).toBe(false);
});

test('an emptied cap is lifted, and a mistyped one is not', () => {
  expect(changedLimits({ concurrency: '8', cost: '5' }, { concurrency: '2', cost: '', calls: '90' })).toEqual(
    {
      concurrency: 2,
      max_cost_usd: null,
      max_calls: 90,
    },
  );
  expect(changedLimits({}, { cost: '1O' })).toBeNull();
});

test('a limit that was not touched, or was put back, is not sent', () => {
  expect(changedLimits({ concurrency: '8' }, { concurrency: '2' })).toStrictEqual({ concurrency: 2 });
  expect(changedLimits({ calls: '90' }, { cost: undefined, calls: '90' })).toStrictEqual({});
});
