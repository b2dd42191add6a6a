import type { Result } from '#contracts';
import { pause } from '#kit';

const REPEAT_EVERY_MS = 250;
/** How long a runner waits for a coordinator before it drops what it has to say. */
const MAX_REQUEST_AGE_MS = 24 * 3_600_000;
/** A 500 may be an outage that the coordinator did not know for one, and giving up can cost a paid answer. */
export const MAX_FAILURES = 8;

/** Repeats a request while the coordinator is away, and a few times when it fails. Gives the last reply. */
export async function persist<Value>(
  request: () => Promise<Result<Value>>,
  giveUp: AbortSignal,
): Promise<Result<Value>> {
  const deadline = Date.now() + MAX_REQUEST_AGE_MS;
  for (let failures = 0; ; ) {
    const reply = await request();
    if (reply.ok || reply.problem.status < 500 || Date.now() > deadline) return reply;
    if (reply.problem.status !== 503 && ++failures === MAX_FAILURES) return reply;
    await pause(REPEAT_EVERY_MS, giveUp);
    if (giveUp.aborted) return reply;
  }
}
