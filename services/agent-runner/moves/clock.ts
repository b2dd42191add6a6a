const TICK_MS = 250;
/** A tick that comes this late means that the runner was frozen or its machine asleep. */
const STALL_MS = 2000;
/** A stall this long is no mere hiccup of a busy machine. */
const SLEEP_MS = 5000;

export interface Clock {
  readonly hasExpired: boolean;
  /** Whether the runner itself stood still at some point, which may well have broken the call. */
  readonly hasStalled: boolean;
  stop(): void;
}

/**
 * An agent's clock. It counts only the time in which the runner was there to hear an answer. After a sleep,
 * at most `afterSleepMs` of it are left.
 */
export function startClock(timeoutMs: number, onExpiry: () => void, afterSleepMs = timeoutMs): Clock {
  let remainingMs = timeoutMs;
  let tickedAt = Date.now();
  let hasExpired = false;
  let hasStalled = false;
  const account = (): void => {
    // Wall time, because the monotonic clock stops with a sleeping machine and so would hide the sleep.
    const passedMs = Date.now() - tickedAt;
    tickedAt += passedMs;
    if (passedMs > STALL_MS) hasStalled = true;
    else remainingMs -= Math.max(0, passedMs);
    if (passedMs > SLEEP_MS) remainingMs = Math.min(remainingMs, afterSleepMs);
  };
  const tick = (): void => {
    account();
    hasExpired = remainingMs <= 0;
    if (hasExpired) onExpiry();
    else timer = setTimeout(tick, Math.min(TICK_MS, remainingMs));
  };
  let timer = setTimeout(tick, Math.min(TICK_MS, remainingMs));
  return {
    get hasExpired(): boolean {
      return hasExpired;
    },
    get hasStalled(): boolean {
      return hasStalled;
    },
    stop(): void {
      clearTimeout(timer);
      if (!hasExpired) account();
    },
  };
}
