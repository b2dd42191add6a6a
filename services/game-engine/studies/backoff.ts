/** How a study waits for an agent whose provider fails. */
import { type Entrant, exponentialBackoffMs, type Fault } from '#contracts';

/**
 * A study pauses after this many failures in a row by one agent. With the backoff that takes over twelve hours, which
 * outlasts several resets of a subscription's usage limit.
 */
export const MAX_FAILURES_IN_A_ROW = 24;
const FIRST_BACKOFF_MS = 30_000;
const MAX_BACKOFF_MS = 3_600_000;

/** Counts a failure. The first in a row is retried at once, unless the provider refused or asked for a wait. */
export function afterFailure<Agent extends Entrant>(
  entrant: Agent,
  { kind, message, retry_after_ms = 0 }: Fault,
  time: string,
  firstBackoffMs = FIRST_BACKOFF_MS,
): Agent {
  // Do not count a failure while the agent is backing off: its other calls under way fail for the same reason.
  if (isBackingOff(entrant, time)) return entrant;
  const failures = (entrant.trouble?.failures ?? 0) + 1;
  const waitMs = Math.min(
    Math.max(exponentialBackoffMs(failures, firstBackoffMs), retry_after_ms),
    MAX_BACKOFF_MS,
  );
  const mustWait = kind === 'provider_refused' || failures > 1 || retry_after_ms > 0;
  const retry_at = mustWait ? new Date(Date.parse(time) + waitMs).toISOString() : null;
  return { ...entrant, trouble: { failures, reason: message, retry_at } };
}

export function isBackingOff({ trouble }: Entrant, time: string): boolean {
  return (trouble?.retry_at ?? time) > time;
}

/** After its backoff, a failing agent gets one match or question at a time, until one succeeds. */
export function mayBeCalled(entrant: Entrant, isBusy: () => boolean, time: string): boolean {
  return !entrant.trouble?.retry_at || !(isBackingOff(entrant, time) || isBusy());
}

/** The reason to pause a study in which an agent keeps failing, or null. */
export function whyFailing(entrants: readonly Entrant[]): string | null {
  const failing = entrants.find(({ trouble }) => trouble && trouble.failures >= MAX_FAILURES_IN_A_ROW);
  return failing
    ? `${failing.id} has failed ${MAX_FAILURES_IN_A_ROW} times in a row. ${failing.trouble?.reason}`
    : null;
}
