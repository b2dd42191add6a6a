import { expect, test } from 'vitest';
import { exponentialBackoffMs } from './backoff.ts';

test('the wait doubles with each failure, and stays at its maximum', () => {
  const waits = [1, 2, 3, 4, 5000].map((failures) => exponentialBackoffMs(failures, 100, 500));
  expect(waits).toEqual([100, 200, 400, 500, 500]);
  expect(exponentialBackoffMs(11, 100)).toBe(102_400);
});
