import type { Result } from '#contracts';
import { pause } from './async.ts';

const REPEAT_EVERY_MS = 250;
/** A 500 may be an outage that was not known for one, and giving up can cost a paid answer. */
export const MAX_FAILURES = 8;

/** Long enough for a service to restart, where a caller is waiting for the outcome. */
export const BRIEF_RETRY_MS = 3000;
export const RETRY_FOREVER = Number.POSITIVE_INFINITY;

/**
 * Repeats a request while its service is away, and a few times when that fails, for at most this long or until
 * the signal aborts. Gives the last reply.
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
