/** What a failed call means. Messages are public, so they name the status and the remedy, and quote nothing. */
import type { Fault } from '#contracts';
import type { HttpError } from '../../models/transport.ts';
import { unavailable } from '../faults.ts';

/** Narrow on purpose: a passing rate limit also speaks of "quota" and "billing". */
const NO_CREDIT =
  /insufficient.(?:quota|credit|balance|funds)|credit balance|out of credits|credits are depleted|billing.hard.limit|spend(?:ing)?.(?:cap|limit)|API usage limits|PerDay|limit: 0(?!\.?\d)/i;
/** OpenAI's words for an empty account, and Google's for any limit; only a passing one comes with a wait. */
const OVER_QUOTA = /exceeded your current quota/i;
const BAD_KEY = /API.key.(?:not valid|invalid|expired)|(?:invalid|incorrect).api.key/i;
const NO_MODEL =
  /model.not.found|(?:unknown|invalid|not a valid) model|model.{0,200}(?:not found|not exist)/i;
const GOOGLE_WAIT = /"retryDelay":\s*"(\d+(?:\.\d+)?)s"/;

export const UNREACHABLE = unavailable(
  'The model provider cannot be reached. Check that it is running, and "base_url" in the agents file.',
);
export const BROKEN_OFF = unavailable('The model provider broke off its response.');
export const MALFORMED = unavailable(
  'The model provider sent a malformed response. If that lasts, check "provider" and "base_url" in the agents file.',
);
export const CUT_OFF: Fault = {
  kind: 'invalid_reply',
  cause: 'token_limit',
  message: 'The reply was cut off at the token limit.',
};
export const FILTERED: Fault = {
  kind: 'invalid_reply',
  message: "The model declined to answer, or its provider's filter stopped the reply.",
};

export function isOutOfCredit({ status, headers, message: text }: HttpError): boolean {
  const isLasting = OVER_QUOTA.test(text) && retryAfterMs(headers, text) === undefined;
  return status === 402 || NO_CREDIT.test(text) || isLasting;
}

export function httpFaultOf(error: HttpError, keyRemedy: string): Fault {
  const { status, headers, message: text } = error;
  const refused = (what: string, remedy: string): Fault => ({
    kind: 'provider_refused',
    message: `The model provider ${what} (HTTP ${status}). ${remedy}`,
  });
  const waitMs = retryAfterMs(headers, text);

  if (status === 408 || status >= 500)
    return unavailable(`The model provider failed (HTTP ${status}).`, waitMs);
  if (isOutOfCredit(error))
    return refused("says that the account's credit or quota is used up", 'Add credit, or raise the limit.');
  if (status === 429) return unavailable('The model provider is limiting requests (HTTP 429).', waitMs);
  if (status < 400) return refused('redirects the call', 'Set "base_url" to the final address.');
  if (status === 401 || BAD_KEY.test(text)) return refused('has no valid key for this agent', keyRemedy);
  if (status === 403) return refused('denies access to this model', keyRemedy);
  if (status === 404 || NO_MODEL.test(text))
    return refused('does not offer this model', 'Check "model" and "base_url" in the agents file.');
  return refused(
    'refused the request',
    'Check "temperature", "reasoning_effort" and "max_tokens" in the agents file.',
  );
}

export function retryAfterMs(headers: Headers, body: string): number | undefined {
  const amount = (text: string | null | undefined): number => (text ? Number(text) : Number.NaN);
  const after = headers.get('retry-after');
  // A date is measured against the provider's own clock, since ours may be off.
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const waitMs = [
    amount(headers.get('retry-after-ms')),
    amount(after) * 1000,
    Date.parse(after ?? '') - now,
    amount(GOOGLE_WAIT.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return waitMs === undefined ? undefined : Math.max(0, Math.ceil(waitMs));
}
