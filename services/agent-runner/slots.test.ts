import { expect, test } from 'vitest';
import { Slots } from './slots.ts';

const NEVER = new AbortController().signal;

test('waiters are served in order, and one that gave up takes no slot', async () => {
  const slots = new Slots(1);
  expect([slots.tryTake(), slots.tryTake()]).toEqual([true, false]);
  const givingUp = new AbortController();
  const [first, second, third] = [slots.take(givingUp.signal), slots.take(NEVER), slots.take(NEVER)];
  givingUp.abort();
  expect(await first).toBe(false);

  slots.release();
  expect(await Promise.race([second.then(() => 'second'), third.then(() => 'third')])).toBe('second');
  slots.release();
  expect([await third, slots.busy]).toEqual([true, 1]);
  slots.release();
  expect(slots.busy).toBe(0);
});
