const TICK_MS = 250;
/** A gap between ticks longer than this means that the runner's process was frozen or its machine was asleep. */
const STALL_MS = 2000;
/** A stall this long is treated as the machine having slept, not just having been busy. */
const SLEEP_MS = 5000;

export interface Clock {
  readonly hasExpired: boolean;
  /** Whether the runner itself stalled during the call, which may have caused the call to fail. */
  readonly hasStalled: boolean;
  stop(): void;
}

/**
 * Starts the timer for an agent's time limit. Time during which the runner was stalled does not count. After the
 * machine has slept, the agent has at most `afterSleepMs` left.
 */
export function startClock(timeoutMs: number, onExpiry: () => void, afterSleepMs = timeoutMs): Clock {
  let remainingMs = timeoutMs;
  let tickedAt = Date.now();
  const clock = { hasExpired: false, hasStalled: false, stop };
  const account = (): void => {
    // Use wall-clock time, because the monotonic clock stops while the machine sleeps and would hide the sleep.
    const passedMs = Date.now() - tickedAt;
    tickedAt += passedMs;
    if (passedMs > STALL_MS) clock.hasStalled = true;
    else remainingMs -= Math.max(0, passedMs);
    if (passedMs > SLEEP_MS) remainingMs = Math.min(remainingMs, afterSleepMs);
  };
  const tick = (): void => {
    account();
    clock.hasExpired = remainingMs <= 0;
    if (clock.hasExpired) onExpiry();
    else timer = setTimeout(tick, Math.min(TICK_MS, remainingMs));
  };
  let timer = setTimeout(tick, Math.min(TICK_MS, remainingMs));
  function stop(): void {
    clearTimeout(timer);
    if (!clock.hasExpired) account();
  }
  return clock;
}
