import type { PlaygroundErrorCode, Problem } from '#contracts';
import { type Logger, refusalWhenBusDown } from '#kit';

/** A refusal in both of the protocol's forms: a code for a socket, and a status for REST. */
export interface Denial {
  ok: false;
  code: PlaygroundErrorCode;
  status: number;
  message: string;
  /** Set if the client may try again later. */
  retryAfterS?: number;
}
export type Answer<Value> = { ok: true; value: Value } | Denial;

const STATUSES: Record<PlaygroundErrorCode, number> = {
  AUTH_FAILED: 401,
  ALREADY_CONNECTED: 409,
  ROOM_NOT_FOUND: 404,
  EXIT_NOT_FOUND: 400,
  AGENT_NOT_FOUND: 404,
  RATE_LIMITED: 429,
  INVALID_MESSAGE: 400,
  UNAVAILABLE: 503,
};

export function grant<Value>(value: Value): Answer<Value> {
  return { ok: true, value };
}

export function deny(code: PlaygroundErrorCode, message: string, status: number = STATUSES[code]): Denial {
  return { ok: false, code, status, message, ...([429, 503].includes(status) && { retryAfterS: 1 }) };
}

/** Turns the gateway's refusal of a caller into the playground's form. */
export function denialOfProblem({ status, detail, retry_after_s }: Problem): Denial {
  const code = status >= 500 ? 'UNAVAILABLE' : status === 429 ? 'RATE_LIMITED' : 'AUTH_FAILED';
  return { ...deny(code, detail, status), ...(retry_after_s && { retryAfterS: retry_after_s }) };
}

export function denialOfError(error: unknown, log: Logger): Denial {
  const refusal = refusalWhenBusDown(error);
  if (refusal) return denialOfProblem(refusal.problem);
  log.error({ err: error }, 'A command failed');
  return deny('UNAVAILABLE', 'The playground failed. Its log has the cause.', 500);
}

const MAX_QUOTED_CHARS = 64;

/** Quotes and shortens a client's text, for use in an error message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED_CHARS ? `${text.slice(0, MAX_QUOTED_CHARS)}…` : text);
}
