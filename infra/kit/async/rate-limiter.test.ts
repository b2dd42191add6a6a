import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../contracts/testing/fixtures.ts';
import { RateLimiter } from './rate-limiter.ts';

test('an allowance gives its burst at once, and the next request when it says', () => {
  const paces = fc
    .tuple(fc.integer({ min: 1, max: 2000 }), fc.integer({ min: 1, max: 2000 }))
    .map(([burst, perMinute]) => ({ burst, everyMs: 60_000 / perMinute }));
  fc.assert(
    fc.property(paces, fc.nat(1e7), (pace, nowMs) => {
      const allowances = new RateLimiter();
      const waits = Array.from({ length: pace.burst + 1 }, () => allowances.take('a', pace, nowMs));
      expect(waits.findIndex(Boolean)).toBe(pace.burst);
      expect(allowances.take('b', pace, nowMs)).toBe(0);
      expect(allowances.take('a', pace, nowMs + Math.ceil(waits[pace.burst]!))).toBe(0);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});
