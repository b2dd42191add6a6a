/** Whose fault a failure is. A message is blamed only for what is neither of these. */
import { ErrorCode, NatsError } from 'nats';
import type { Problem } from '#contracts';
import { BusDownError } from './bus.ts';
import { isApiError } from './nats-errors.ts';

/** JetStream's "bad request" and "message too large". Any other answer may pass, as in a cluster's election. */
const BAD_REQUESTS = [10003, 10054];

/** Something that the work needs is away or full. The same work may succeed later. */
export class OutageError extends Error {
  override name = 'OutageError';
}

/** The work met an event that only a later release can read, and is left to one of its replicas. */
export class LaterReleaseError extends Error {
  override name = 'LaterReleaseError';
}

export function isOutage(error: unknown): boolean {
  if (error instanceof NatsError)
    return (
      error.code !== ErrorCode.MaxPayloadExceeded && !BAD_REQUESTS.some((code) => isApiError(error, code))
    );
  return error instanceof OutageError || error instanceof BusDownError;
}

/** For work that cannot go on after a refusal. */
export function errorOf({ status, detail }: Problem): Error {
  return status === 503 || status === 429 ? new OutageError(detail) : new Error(detail);
}
