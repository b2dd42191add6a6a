/** Whose fault a failure is. A message is blamed only for what is neither of these. */
import { ErrorCode, NatsError } from 'nats';
import type { Problem } from '#contracts';
import { BusDownError } from './bus.ts';
import { isApiError } from './errors.ts';

/** JetStream's "bad request" and "message too large". Any other answer may pass, as in a cluster's election. */
const BAD_REQUESTS = [10003, 10054];
const BROKEN_SOCKET = /^E(CONN(RESET|REFUSED|ABORTED)|PIPE|TIMEDOUT|(HOST|NET)UNREACH|RR_STREAM_DESTROYED)$/;

/** Something that the work needs is away or full. The same work may succeed later. */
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

/** Node's own error, which the drivers of Postgres and MongoDB at times pass on as it is. */
export function isBrokenSocket(error: unknown): boolean {
  return error instanceof Error && 'code' in error && BROKEN_SOCKET.test(String(error.code));
}

/** For work that cannot go on after a refusal. */
export function errorOf({ status, detail }: Problem): Error {
  return status === 503 || status === 429 ? new OutageError(detail) : new Error(detail);
}
