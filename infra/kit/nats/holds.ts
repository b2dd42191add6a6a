/**
 * A lease can expire during an outage of NATS or another service, while its worker is healthy and in a paid call. So a
 * worker answers requests for each key that it holds, and is asked before its work goes to another worker.
 */
import { ErrorCode, NatsError } from 'nats';
import { type Bus, BusDownError } from './bus.ts';

/** A worker that does not answer within this time counts as frozen or disconnected, and loses its work. */
const ANSWER_TIMEOUT_MS = 3000;

/** After NATS restarts, workers need this long to reconnect and answer again for the work that they hold. */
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
    // A closing connection also fails its requests with a timeout, which says nothing about the worker.
    if (!(error instanceof NatsError) || nats.isClosed()) throw error;
    if (error.code === ErrorCode.NoResponders) return false;
    if (error.code !== ErrorCode.Timeout) throw error;
    if (arrivedAt - askedAt > ANSWER_TIMEOUT_MS / 2) throw new BusDownError();
    return false;
  }
}
