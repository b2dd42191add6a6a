/** What a provider's error means for a turn. Reasons are public, so they quote nothing of the provider's. */
import type { TurnEnd } from '#contracts';
import type { HttpError } from '../../models/transport.ts';
import { httpFaultOf } from '../../players/api/fault.ts';

/** The conversation cannot go on, but a fresh one may. */
export interface Restart {
  kind: 'restart';
  reason: string;
}

export type Stop = TurnEnd | Restart;

export const TOO_LONG =
  /prompt is too long|exceeds? (?:the )?context (?:limit|window)|maximum context length/i;
/** The API names the message that it finds fault with, as in "messages.3.content.0: …". */
const BAD_HISTORY = /\bmessages\.\d+/;
/** A limit that the account's owner has set, which lifts at a stated time. */
const USAGE_LIMIT = /usage limit/i;

export const OVERFLOW: Restart = { kind: 'restart', reason: "The conversation outgrew the model's context." };
export const UNREACHABLE = outage('The model provider cannot be reached.');
export const BROKEN_OFF = outage('The model provider broke off its response.');
export const HUNG_UP: TurnEnd = { kind: 'crashed', reason: 'The Claude Agent SDK ended in mid-call.' };

export function stopFor(error: HttpError, keyVariable: string): Stop {
  const { status, headers, message } = error;
  if (status === 413 || (status === 400 && TOO_LONG.test(message))) return OVERFLOW;
  if (status === 400 && BAD_HISTORY.test(message))
    return { kind: 'restart', reason: 'The model provider does not accept the conversation.' };

  const fault = httpFaultOf(error, `Check the key in ${keyVariable}.`);
  const waitMs = fault.retry_after_ms ?? resetInMs(headers);
  if (status < 500 && USAGE_LIMIT.test(message))
    return outage("The account's usage limit with the model provider is reached.", waitMs);
  if (fault.kind === 'provider_unavailable')
    return outage(fault.message, status === 429 ? waitMs : fault.retry_after_ms);
  // The remedies there name an `api` agent's settings.
  const reason = fault.message.replace(
    /(?:Check|Set) "\w+".*$/,
    'Check the role\'s "model" in agora.yaml, and ANTHROPIC_BASE_URL.',
  );
  return { kind: 'refused', reason };
}

function outage(reason: string, retryAfterMs?: number): TurnEnd {
  return { kind: 'outage', reason, ...(retryAfterMs !== undefined && { retryAfterMs }) };
}

/** When a subscription's allowance comes back, by the provider's own clock. */
function resetInMs(headers: Headers): number | undefined {
  const resetAt = Number(headers.get('anthropic-ratelimit-unified-reset')) * 1000;
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  return resetAt > now ? resetAt - now : undefined;
}
