/**
 * A job's lease or a turn's can run out, or vanish with NATS, while its runner is well and in a paid call: it is
 * enough that a server or another service was away. So that runner answers "held", and is asked before the work
 * is given to another.
 */
import { ErrorCode, NatsError } from 'nats';
import { type Bus, BusDownError } from './bus.ts';

/** A holder that is silent for this long is frozen or cut off, and its call is given up. */
const ANSWER_TIMEOUT_MS = 3000;

/** When NATS comes back, runners need this long to reconnect and say which jobs they still hold. */
export const QUIET_AFTER_CONNECTING_MS = 3000;

const PREFIX = 'agora.private.v1.held';

/** Answers `isHeld` for this key until the signal aborts, also across reconnections. */
export function hold(bus: Bus, key: string, signal: AbortSignal): void {
  bus.liveness.keep(`${PREFIX}.${key}`, signal);
}

/** Whether a worker holds this key. Throws if our own connection was too slow for silence to prove anything. */
export async function isHeld(bus: Bus, key: string): Promise<boolean> {
  const { nats } = bus.link;
  const askedAt = Date.now();
  let arrivedAt = Number.POSITIVE_INFINITY;
  const answer = nats.request(`${PREFIX}.${key}`, '', { timeout: ANSWER_TIMEOUT_MS });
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
    if (arrivedAt - askedAt > ANSWER_TIMEOUT_MS / 2) throw new BusDownError();
    return false;
  }
}
