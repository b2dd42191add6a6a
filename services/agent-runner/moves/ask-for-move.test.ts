import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Fault } from '#contracts';
import { aborted } from '#kit';
import { BOTS } from '../catalog/built-in.ts';
import { askForMove } from './ask-for-move.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Calls an agent that says nothing until it is stopped, and then gives up with this fault. */
function callSilentAgent(fault?: Fault, signal = new AbortController().signal) {
  const player = {
    ask: ({ signal }: { signal: AbortSignal }) =>
      aborted(signal).then(() => ({ reply: '3', fault, costUsd: 0.25 })),
    diagnose: async () => null,
  };
  const question = { moves: [], faults: [], timeout_ms: 60_000 };
  const answered = vi.fn();
  void askForMove({ ...BOTS[0]!, kind: 'cli', player }, question, signal).then(answered);
  return () => answered.mock.calls[0]?.[0];
}

test('an agent has 60 s, and what it printed by then is no move', async () => {
  const answer = callSilentAgent({ kind: 'agent_error', message: 'Killed.' });
  await vi.advanceTimersByTimeAsync(59_999);
  expect(answer()).toBeUndefined();
  await vi.advanceTimersByTimeAsync(1);
  expect(answer()).toMatchObject({
    reading: { fault: { kind: 'timeout' } },
    attempt: { reply: '3', cost_usd: 0.25 },
  });
});

test("a provider's outage is not mistaken for a slow agent", async () => {
  const answer = callSilentAgent({ kind: 'provider_unavailable', message: '500.' });
  await vi.advanceTimersByTimeAsync(60_000);
  expect(answer().reading.fault.kind).toBe('provider_unavailable');
});

test('a sleeping machine stops the clock, and a call that it broke is not held against the agent', async () => {
  const answer = callSilentAgent();
  await vi.advanceTimersByTimeAsync(10_000);
  vi.setSystemTime(Date.now() + 3_600_000);
  await vi.advanceTimersByTimeAsync(45_000);
  expect(answer()).toBeUndefined();
  await vi.advanceTimersByTimeAsync(6000);
  expect(answer()).toMatchObject({ reading: null, attempt: { cost_usd: 0.25 } });
});

test('a call that we break off has a cost but no reading', async () => {
  const answer = callSilentAgent(undefined, AbortSignal.abort());
  await vi.advanceTimersByTimeAsync(0);
  expect(answer()).toMatchObject({ reading: null, attempt: { cost_usd: 0.25 } });
});
