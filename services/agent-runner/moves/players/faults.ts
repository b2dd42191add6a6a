/** Faults that several kinds of player report. Only CUT_OFF counts against the agent's rating. */
import { type Fault, MAX_REPLY_BYTES } from '#contracts';

export function unavailable(message: string, waitMs?: number): Fault {
  return { kind: 'provider_unavailable', message, ...(waitMs !== undefined && { retry_after_ms: waitMs }) };
}

export function refused(message: string): Fault {
  return { kind: 'provider_refused', message };
}

export const TOO_LONG = refused(
  `The reply, with its reasoning, is longer than the limit of ${MAX_REPLY_BYTES / 2 ** 20} MiB. Make the agent write less.`,
);

export const ONLY_REASONING = refused(
  'The server sent reasoning but no separate answer. Check that its reasoning parser and chat template suit the model.',
);

export const CUT_OFF: Fault = {
  kind: 'invalid_reply',
  cause: 'token_limit',
  message: 'The reply was cut off at the token limit.',
};
