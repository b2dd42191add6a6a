/** Maps a failed A2A call to a fault. Faults are public, so they never quote the remote agent. */
import { z } from 'zod';
import type { Fault } from '#contracts';
import { retryAfterMs } from '../../../models/http-failure.ts';
import { ConnectionError, HttpError } from '../../../models/transport.ts';
import { refused, unavailable } from '../faults.ts';

const INTERNAL_ERROR = -32603;

const UNREACHABLE = unavailable(
  'The remote agent cannot be reached. Check that it is running, and "url" in the agents file.',
);
const BROKEN_OFF = unavailable('The remote agent broke off its response.');
export const MALFORMED = unavailable('The remote agent sent a response that is not A2A.');
export const NO_CARD = refused('There is no A2A agent card at its address. Check "url" in the agents file.');
export const NO_BINDING = refused("The remote agent's card offers neither JSON-RPC nor HTTP+JSON.");
export const NOT_PUBLIC = refused(
  'The remote agent\'s card or redirect names an address that is neither public nor on the host of "url". Correct its card, or set "url" to the host that it names.',
);
export const BAD_REDIRECT = refused(
  'The remote agent redirects the call in a way that cannot be followed. Its card should name the final address.',
);
export const TOKEN_WITHHELD = refused(
  'The remote agent wants a token at another origin than that of "url", where none is sent. Correct its card, or set "url" to the origin that it names.',
);
export const WANTS_LOGIN = refused('The remote agent asks for a further login before it will play.');

/** An error that already carries its fault. The error's own message is shown only to the operator. */
export class RemoteError extends Error {
  override name = 'RemoteError';
  readonly fault: Fault;

  constructor(fault: Fault, detail: string) {
    super(detail);
    this.fault = fault;
  }
}

export function faultOf(error: unknown, keyRemedy: string): Fault {
  if (error instanceof RemoteError) return error.fault;
  if (error instanceof HttpError) return httpFaultOf(error, keyRemedy);
  if (error instanceof ConnectionError) return error.wasSent ? BROKEN_OFF : UNREACHABLE;
  const code = rpcCodeOf(error);
  if (code === null) return MALFORMED;
  // Some servers report a crashed agent as an internal error instead of a failed task, so it is the agent's fault.
  return code === INTERNAL_ERROR
    ? { kind: 'agent_error', message: 'The remote agent failed with an internal error.' }
    : refused(`The remote agent refused the request (error ${code}).`);
}

/** Whether the request ended before the agent could have worked on it. */
export function wasRejectedUnbilled(error: unknown): boolean {
  if (error instanceof ConnectionError) return !error.wasSent;
  return error instanceof HttpError || faultOf(error, '').kind === 'provider_refused';
}

const rpcErrorSchema = z.object({ envelopeCode: z.int() });

export function rpcCodeOf(error: unknown): number | null {
  return rpcErrorSchema.safeParse(error).data?.envelopeCode ?? null;
}

function httpFaultOf({ status, headers }: HttpError, keyRemedy: string): Fault {
  const waitMs = retryAfterMs(headers, '');
  if (status === 429) return unavailable('The remote agent is limiting requests (HTTP 429).', waitMs);
  if (status === 408 || status >= 500)
    return unavailable(`The remote agent's server failed (HTTP ${status}).`, waitMs);
  return status === 401 || status === 403
    ? refused(`The remote agent denies access (HTTP ${status}). ${keyRemedy}`)
    : refused(`The remote agent refused the request (HTTP ${status}). Check the endpoint in its card.`);
}
