import { expect, onTestFinished, test, vi } from 'vitest';
import { Halt, MAX_IDLE_MS } from './halt.ts';

test('waits for work of any length, and halts an SDK that then does nothing', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const halt = new Halt(new AbortController().signal);
  void halt.guard(new Promise((resolve) => setTimeout(resolve, 10.5 * MAX_IDLE_MS)));

  await vi.advanceTimersByTimeAsync(11.4 * MAX_IDLE_MS);
  expect(halt.signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(0.2 * MAX_IDLE_MS);
  expect(halt.signal.aborted).toBe(true);
  expect(() => halt.throwIfFailed()).toThrow('hung');
});

test('keeps the first failure, not those that it causes', async () => {
  const halt = new Halt(new AbortController().signal);
  for (const message of ['cause', 'effect'])
    await expect(halt.guard(Promise.reject(new Error(message)))).rejects.toThrow(message);
  expect(() => halt.throwIfFailed()).toThrow('cause');
});
