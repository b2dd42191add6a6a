import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_IDLE_MS, Watchdog } from './watchdog.ts';

test('waits for work of any length, and halts an SDK that then does nothing', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const watchdog = new Watchdog(new AbortController().signal);
  void watchdog.guard(new Promise((resolve) => setTimeout(resolve, 10.5 * MAX_IDLE_MS)));

  await vi.advanceTimersByTimeAsync(11.4 * MAX_IDLE_MS);
  expect(watchdog.signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(0.2 * MAX_IDLE_MS);
  expect(watchdog.signal.aborted).toBe(true);
  expect(() => watchdog.throwIfFailed()).toThrow('hung');
});

test('keeps the first failure, not those that it causes', async () => {
  const watchdog = new Watchdog(new AbortController().signal);
  for (const message of ['cause', 'effect'])
    await expect(watchdog.guard(Promise.reject(new Error(message)))).rejects.toThrow(message);
  expect(() => watchdog.throwIfFailed()).toThrow('cause');
});
