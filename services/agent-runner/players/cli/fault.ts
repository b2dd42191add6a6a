/**
 * Whose failure a CLI's error is. The CLIs reword their providers' errors and often drop the status, so
 * this goes by both. It is only ever given errors: nothing that a model says can make a match unrated.
 */
import type { Fault } from '#contracts';
import { refused, unavailable } from '../faults.ts';

export interface CliError {
  text: string;
  /** The provider's HTTP status, where the CLI passes it on. */
  status?: number;
  /** Set when the CLI itself took it for a passing failure of the provider. */
  isOutage?: boolean;
}

/** A limit that lifts within this time is a rate limit, even if the provider calls it a quota. */
const MAX_RATE_LIMIT_WAIT_MS = 120_000;

const UNREACHABLE = 'The model provider is overloaded or cannot be reached.';

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

const WAIT = /(?:retry|try again|reset) (?:in|after) (\d+(?:\.\d+)?) ?(ms|s|seconds?)\b/i;
const NO_ALLOWANCE = /daily quota|limit: 0(?!\.?\d)/i;
const QUOTA = anyOf(
  /quota.exceeded|insufficient.quota|exceeded your [\w ]*quota|no quota|quota will reset/,
  /(?<!not your )usage.limit|(?:hit|reached) your (?!rate)[\w -]*limit|spend(?:ing)? (?:cap|limit)/,
  /credit balance|out of (?:[\w ]+ )?(?:credits|usage)|upgrade to (?:plus|pro)/,
);
const LOGIN = anyOf(
  /not logged in|\/login|(?:log|sign)(?:ging|ing)? in again|no authentication|authentication (?:failed|token)/,
  /api key (?:not valid|expired)|invalid api key|token (?:has )?expired|could not be refreshed/,
);
const MODEL = /model\b.*\b(?:not (?:available|supported|found)|does not exist)|unknown model/i;
const OUTAGE = anyOf(
  /connection|fetch failed|network|socket|sending request|unable to connect|stream disconnected|timed out/,
  /\bE(?:CONN[A-Z]+|NOTFOUND|AI_AGAIN|TIMEDOUT|(?:NET|HOST)UNREACH)\b|premature close|\bterminated\b/,
  /overloaded|high demand|at capacity|rate.limit|internal server error/,
);

/** Null when the error does not point to the provider. */
export function providerFaultOf({ text, status = 0, isOutage }: CliError, loginRemedy: string): Fault | null {
  const waitMs = waitMsIn(text);
  const liftsSoon = waitMs !== undefined && waitMs <= MAX_RATE_LIMIT_WAIT_MS;
  const outage = (message: string): Fault => unavailable(message, waitMs);

  if (status === 402 || NO_ALLOWANCE.test(text) || (QUOTA.test(text) && !liftsSoon)) {
    return refused("The account's quota or usage limit with the model provider is used up.");
  }
  if (status === 429) return outage('The model provider is limiting requests (HTTP 429).');
  if (status === 408 || status >= 500) return outage(`The model provider failed (HTTP ${status}).`);
  if (isOutage) return outage(UNREACHABLE);
  if (status === 404 || MODEL.test(text)) {
    return refused('The model provider does not offer this model. Check "model" in the agents file.');
  }
  if (status === 401 || LOGIN.test(text)) {
    return refused(`The model provider has no valid key or login for this agent. ${loginRemedy}`);
  }
  if (status >= 400) return refused(`The model provider refused the request (HTTP ${status}).`);
  return OUTAGE.test(text) ? outage(UNREACHABLE) : null;
}

function waitMsIn(text: string): number | undefined {
  const [, amount, unit] = WAIT.exec(text) ?? [];
  return amount === undefined ? undefined : Math.ceil(Number(amount) * (unit === 'ms' ? 1 : 1000));
}
