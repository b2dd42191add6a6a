import { expect, test } from 'vitest';
import { readComparison, readExam } from './form-input.ts';

const OFFERED = ['ada', 'bob'];

test('a draft becomes an exam of the agents that can play', () => {
  const draft = {
    agents: 'bob,gone',
    positions: '40',
    seed: '0',
    bank: 1,
    fresh: 'on',
    calls: '90',
  } as const;
  expect(readExam(draft, OFFERED)).toEqual({
    ok: true,
    value: { agents: ['bob'], positions: 40, seed: 0, bank: 1, fresh: true, max_calls: 90 },
  });
});

test.each([{}, { agents: 'gone' }, { agents: 'ada', positions: '5001' }, { agents: 'ada', positions: '0' }])(
  '%j is no exam',
  (draft) => expect(readExam(draft, OFFERED).ok).toBe(false),
);

test('a comparison sends only the fields that its method shows', () => {
  const draft = { a: 'bob', b: 'ada', positions: '40', pairs: '7', margin: '2.5', fresh: 'on' } as const;
  const both = { agents: ['bob', 'ada'], margin: 2.5 };
  expect(readComparison(draft, OFFERED)).toEqual({
    ok: true,
    value: { ...both, positions: 40, fresh: true },
  });
  expect(readComparison({ ...draft, games: 'on' }, OFFERED)).toEqual({
    ok: true,
    value: { ...both, pairs: 7, games: true },
  });
});

test.each([
  { a: 'ada' },
  { a: 'ada', b: 'ada' },
  { a: 'ada', b: 'gone' },
  { a: 'ada', b: 'bob', margin: '0' },
])('%j is no comparison', (draft) => expect(readComparison(draft, OFFERED).ok).toBe(false));
