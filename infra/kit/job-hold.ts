/**
 * Jobs vanish when NATS restarts and are issued again, while the calls that they began go on. So a runner
 * in a paid call answers "held" for its job, and every runner asks before it pays.
 */
import { ErrorCode, NatsError } from 'nats';
import { jobKey, type MoveJob } from '#contracts';
import { aborted } from './async.ts';
import type { Bus } from './bus.ts';

/** A holder that is silent for this long is frozen or cut off, and its call is given up. */
const HOLDER_TIMEOUT_MS = 3000;

/** When NATS comes back, runners need this long to reconnect and say which jobs they still hold. */
export const QUIET_AFTER_CONNECTING_MS = 3000;

function subjectOf(job: MoveJob): string {
  return `agora.private.v1.held.${jobKey(job)}`;
}

/** Answers for the job, also across reconnections, until the signal aborts. */
export function holdJob(bus: Bus, job: MoveJob, signal: AbortSignal): Promise<void> {
  return bus.keep('Holding a job', signal, async ({ nats }, linked) => {
    const subscription = nats.subscribe(subjectOf(job), {
      callback: (error, message) => void (error || message.respond('held')),
    });
    await aborted(linked);
    subscription.unsubscribe();
  });
}

export async function isJobHeld(bus: Bus, job: MoveJob): Promise<boolean> {
  const { nats } = bus.link;
  try {
    await nats.request(subjectOf(job), '', { timeout: HOLDER_TIMEOUT_MS });
    return true;
  } catch (error) {
    const unanswered =
      error instanceof NatsError &&
      [ErrorCode.NoResponders, ErrorCode.Timeout].some((code) => code === error.code);
    // A closing connection fails its requests as timeouts too, and that says nothing about the holder.
    if (unanswered && !nats.isClosed()) return false;
    throw error;
  }
}
