/**
 * Lets a service ask whether a worker still holds some work, before giving it to another. An expired lease does not
 * prove otherwise: it can expire during an outage, while its worker is healthy and in a paid call.
 */
import { ErrorCode, NatsError } from 'nats';
import { type Bus, BusDownError } from './bus.ts';

/** A worker that does not answer within this time counts as frozen or disconnected, and loses its work. */
const ANSWER_TIMEOUT_MS = 3000;

/** How long after connecting to wait before taking work as abandoned. Workers need that long to reconnect too. */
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
