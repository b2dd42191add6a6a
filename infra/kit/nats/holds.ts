/**
 * A job's lease or a turn's can run out, or vanish with NATS, while its runner is well and in a paid call: it is
 * enough that a server or another service was away. So that runner answers "held", and is asked before the work
 * is given to another.
 */
import { ErrorCode, NatsError } from 'nats';
import { jobKey, type Lease, type MoveJob } from '#contracts';
import { type Bus, BusDownError } from './bus.ts';

/** A holder that is silent for this long is frozen or cut off, and its call is given up. */
const HOLDER_TIMEOUT_MS = 3000;

/** When NATS comes back, runners need this long to reconnect and say which jobs they still hold. */
export const QUIET_AFTER_CONNECTING_MS = 3000;

const PREFIX = 'agora.private.v1.held';

const jobSubject = (job: MoveJob): string => `${PREFIX}.${jobKey(job)}`;
const leaseSubject = ({ agentId, epoch }: Lease): string => `${PREFIX}.turn.${agentId}.${epoch}`;

/** Answers for the job, also across reconnections, until the signal aborts. */
export function holdJob(bus: Bus, job: MoveJob, signal: AbortSignal): void {
  bus.beacons.keep(jobSubject(job), signal);
}

export function holdLease(bus: Bus, lease: Lease, signal: AbortSignal): void {
  bus.beacons.keep(leaseSubject(lease), signal);
}

export function isJobHeld(bus: Bus, job: MoveJob): Promise<boolean> {
  return isHeld(bus, jobSubject(job));
}

export function isLeaseHeld(bus: Bus, lease: Lease): Promise<boolean> {
  return isHeld(bus, leaseSubject(lease));
}

/** Throws when the silence may be our own connection's, which says nothing about the holder. */
async function isHeld(bus: Bus, subject: string): Promise<boolean> {
  const { nats } = bus.link;
  const askedAt = Date.now();
  let arrivedAt = Number.POSITIVE_INFINITY;
  const answer = nats.request(subject, '', { timeout: HOLDER_TIMEOUT_MS });
  nats.flush().then(
    () => {
      arrivedAt = Date.now();
    },
    () => {},
  );
  try {
    await answer;
    return true;
  } catch (error) {
    // A closing connection fails its requests as timeouts too.
    if (!(error instanceof NatsError) || nats.isClosed()) throw error;
    if (error.code === ErrorCode.NoResponders) return false;
    if (error.code !== ErrorCode.Timeout) throw error;
    if (arrivedAt - askedAt > HOLDER_TIMEOUT_MS / 2) throw new BusDownError();
    return false;
  }
}
