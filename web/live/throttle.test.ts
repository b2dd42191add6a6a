import { expect, onTestFinished, test, vi } from 'vitest';
import { throttled } from './throttle.ts';

test('a flood runs the action once a pause, and a whole pause after its end', () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const times: number[] = [];
  const ask = throttled(() => times.push(Date.now()), 1000);
  for (let ms = 0; ms < 2500; ms += 5) {
    ask();
    vi.advanceTimersByTime(5);
  }
  vi.runAllTimers();
  expect(times).toEqual([1000, 2000, 3000, 4000]);
});
