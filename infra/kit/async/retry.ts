import type { Result } from '#contracts';
import { pause } from './async.ts';

const REPEAT_EVERY_MS = 250;
/** The most 500 replies before `retry` gives up. A 500 may hide an outage, and giving up can lose a paid answer. */
export const MAX_FAILURES = 8;

/** How long to retry while a user waits for the result. It is long enough for a service to restart. */
export const BRIEF_RETRY_MS = 3000;
export const RETRY_FOREVER = Number.POSITIVE_INFINITY;

/**
 * Repeats a request after a 503, unless one of Agora's limits caused it, and a few times after a 500. It stops after
 * `forMs` or when the signal aborts, and returns the last reply.
 */
export async function retry<Value>(
  forMs: number,
  signal: AbortSignal,
  attempt: (isRepeat: boolean) => Promise<Result<Value>>,
): Promise<Result<Value>> {
  let reply = await attempt(false);
  const giveUpAt = Date.now() + forMs;
  for (let failures = 0; !reply.ok && Date.now() < giveUpAt; reply = await attempt(true)) {
    const { status, limit } = reply.problem;
    const mayPass = status === 503 ? !limit : status === 500 && ++failures < MAX_FAILURES;
    if (!mayPass) break;
    await pause(REPEAT_EVERY_MS, signal);
    if (signal.aborted) break;
  }
  return reply;
}
