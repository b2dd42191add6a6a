import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Estimate } from '#contracts';
import { reserveFor, type SizeRange, sizeToBudget } from './budget.ts';

const RANGE: SizeRange = { unit: 'pair', least: 2, most: 5000, given: undefined };

const costing =
  (usd: number | null) =>
  (size: number): Estimate => {
    const cost_usd = usd === null ? null : usd * size;
    const agents = [{ agent: 'ada', calls: size, cost_usd, basis: '' }];
    return { matches: size, calls: size, cost_usd, duration_ms: null, agents };
  };

test('chooses the most that fits, even where the sum of cents has a rounding error', () => {
  const cents = fc.integer({ min: 1, max: 500 });
  const property = fc.property(cents, fc.integer({ min: 1000, max: 50_000 }), (price, budget) => {
    expect(sizeToBudget(budget / 100, RANGE, costing(price / 100))).toEqual({
      ok: true,
      value: Math.min(RANGE.most, Math.floor(budget / price)),
    });
  });
  fc.assert(property, { seed: 16 });
});

test.each([
  [10, 0.1, 7, 7],
  [0.5, 0.1, 7, 5],
  [0.1, 0.1, 1, 1],
  [1, 0, 7, 7],
])('a budget of %d at %d each, with %d given, buys %d', (budget, usd, given, value) => {
  expect(sizeToBudget(budget, { ...RANGE, given }, costing(usd))).toEqual({ ok: true, value });
});

test.each([
  [0.6, 'A budget of $1.00 is too small: the smallest useful run has 2 pairs, and is estimated at $1.20.'],
  [null, 'A budget needs a price for "ada".'],
  [0, 'cost nothing'],
])('refuses agents that cost %s, with the reason', (usd, reason) => {
  expect(sizeToBudget(1, RANGE, costing(usd))).toMatchObject({
    problem: { status: 400, detail: expect.stringContaining(reason) },
  });
});

test.each([
  [{ kind: 'api', price: { input: 3, output: 15, call: 0 } }, 90],
  [{ kind: 'cli', price: null }, 90],
  [{ kind: 'command', price: { input: 0, output: 0, call: 0.1 } }, 100],
])('keeps a reserve only if the cost of a call varies: %j', (agent, value) => {
  const reserve = reserveFor([{ kind: 'builtin', price: null }, agent]);
  expect(sizeToBudget(10, RANGE, costing(0.1), reserve)).toEqual({ ok: true, value });
});
