import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { coalesced } from './coalesce.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a burst makes one run, and what is asked during a slow run makes one more after it', async () => {
  const ends: (() => void)[] = [];
  const ask = coalesced(() => new Promise((end) => ends.push(end)), 100);
  for (let count = 0; count < 5; count++) ask();
  await vi.runAllTimersAsync();
  ask();
  ask();
  await vi.runAllTimersAsync();
  expect(ends).toHaveLength(1);
  ends[0]!();
  await vi.runAllTimersAsync();
  ends[1]!();
  await vi.runAllTimersAsync();
  expect(ends).toHaveLength(2);
});
