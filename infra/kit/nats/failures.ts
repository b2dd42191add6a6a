/** Tells outages from other errors. An outage never counts towards making a message a dead letter. */
import { ErrorCode, NatsError } from 'nats';
import type { Problem } from '#contracts';
import { BusDownError } from './bus.ts';
import { isApiError } from './errors.ts';

/** JetStream's "bad request" and "message too large". Its other errors may be temporary, so they count as outages. */
const BAD_REQUESTS = [10003, 10054];
const BROKEN_SOCKET = /^E(CONN(RESET|REFUSED|ABORTED)|PIPE|TIMEDOUT|(HOST|NET)UNREACH|RR_STREAM_DESTROYED)$/;

/** Something that the work depends on is down or full. The same work may succeed later. */
export class OutageError extends Error {
  override name = 'OutageError';
}

export function isOutage(error: unknown): boolean {
  if (error instanceof NatsError)
    return (
      error.code !== ErrorCode.MaxPayloadExceeded && !BAD_REQUESTS.some((code) => isApiError(error, code))
    );
  return error instanceof OutageError || error instanceof BusDownError;
}

/** Recognises Node's socket errors, which the Postgres and MongoDB drivers sometimes throw unwrapped. */
export function isBrokenSocket(error: unknown): boolean {
  return error instanceof Error && 'code' in error && BROKEN_SOCKET.test(String(error.code));
}

/** Turns a refusal into an error to throw. A 503 or 429 becomes an `OutageError`. */
export function errorOf({ status, detail }: Problem): Error {
  return status === 503 || status === 429 ? new OutageError(detail) : new Error(detail);
}
