import { NatsError } from 'nats';
import { pause } from '../async/async.ts';

export const STREAM_NOT_FOUND = 10059;
export const CONSUMER_NOT_FOUND = 10014;
export const MESSAGE_NOT_FOUND = 10037;
const WRONG_LAST_SEQUENCE = 10071;
export const STORE_REFUSED = 10077;
/** JetStream's errors "no suitable peers" and "insufficient resources". */
export const TOO_FEW_PEERS = [10005, 10023];
/**
 * The error code for a write to repeat shortly. From NATS 2.11, a cluster refuses a conditional write while an earlier
 * one to that subject is replicating.
 */
const WRITE_IN_FLIGHT = 10164;
/** Temporary errors: the cluster is unavailable, the node is not the leader, or a stream or consumer is offline. */
const TRANSIENT = [10008, 10009, 10118, 10119, WRITE_IN_FLIGHT];
const WRITE_AGAIN_AFTER_MS = 10;
const MAX_WRITE_TRIES = 100;

export function isApiError(error: unknown, code: number): boolean {
  return error instanceof NatsError && error.api_error?.err_code === code;
}

/** Turns one expected JetStream error into null. */
export async function nullOn<Value>(code: number, work: Promise<Value>): Promise<Value | null> {
  try {
    return await work;
  } catch (error) {
    if (isApiError(error, code)) return null;
    throw error;
  }
}

/** Makes a conditional write. Returns null if another write came first. */
export async function nullOnConflict<Value>(write: () => Promise<Value>): Promise<Value | null> {
  for (let tries = 1; ; tries++) {
    try {
      return await nullOn(WRONG_LAST_SEQUENCE, write());
    } catch (error) {
      if (!isApiError(error, WRITE_IN_FLIGHT) || tries === MAX_WRITE_TRIES) throw error;
      await pause(WRITE_AGAIN_AFTER_MS);
    }
  }
}

/** Whether NATS gave no answer or a temporary error, as a cluster does during an election. */
export function isUnavailable(error: unknown): boolean {
  return (
    error instanceof NatsError && (!error.api_error || TRANSIENT.some((code) => isApiError(error, code)))
  );
}
