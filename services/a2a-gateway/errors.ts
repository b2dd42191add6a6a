/** Converts refusals to JSON-RPC errors. The text of any other exception is never shown to a caller. */
import {
  A2A_ERROR_CODE,
  A2AError,
  ContentTypeNotSupportedError,
  JsonRpcTransportError,
  RequestMalformedError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { Problem, Result } from '#contracts';
import { isOutage } from '#kit';
import type { Core } from './core.ts';

/** A2A has no error codes for these HTTP statuses. Agora uses -31000 minus the status, such as -31401. */
const HTTP_STATUSES = [401, 403, 429, 503];
const HTTP_CODE_BASE = -31_000;
export const INTERNAL_MESSAGE = "Agora could not answer. The operator's log has the cause.";

export function rpcError(code: number, message: string): A2AError {
  return new JsonRpcTransportError({ jsonrpc: '2.0', id: null, error: { code, message } });
}

export function refusalError({ status, detail }: Pick<Problem, 'status' | 'detail'>): A2AError {
  if (HTTP_STATUSES.includes(status)) return rpcError(HTTP_CODE_BASE - status, detail);
  if (status === 404) return new TaskNotFoundError(detail);
  if (status === 409) return new UnsupportedOperationError(detail);
  if (status === 415) return new ContentTypeNotSupportedError(detail);
  return status < 500 ? new RequestMalformedError(detail) : rpcError(A2A_ERROR_CODE.INTERNAL_ERROR, detail);
}

export function httpStatusOf(code: number): number {
  return HTTP_STATUSES.find((status) => HTTP_CODE_BASE - status === code) ?? 200;
}

/** Unwraps a result, or throws its refusal, because the SDK's handlers report errors only by throwing. */
export function orThrow<Value>(result: Result<Value>): Value {
  if (!result.ok) throw refusalError(result.problem);
  return result.value;
}

export async function toClientError({ store, log }: Core, error: unknown): Promise<A2AError> {
  if (error instanceof A2AError) return error;
  const unavailable = (cause: string): A2AError =>
    refusalError({ status: 503, detail: `${cause} Try again shortly.` });
  if (isOutage(error)) return unavailable('NATS, or a service behind it, is away.');
  if (await store.wasUnavailable(error)) return unavailable('The a2a-gateway service cannot use Postgres.');
  log.error({ err: error }, 'Could not answer a request');
  return rpcError(A2A_ERROR_CODE.INTERNAL_ERROR, INTERNAL_MESSAGE);
}
