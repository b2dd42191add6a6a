/**
 * Maps a CLI's error to a provider fault. The CLIs reword their providers' errors and often drop the HTTP status, so
 * both the text and the status are checked. A model's reply is never checked, so a model cannot fake a provider fault
 * to keep its match from being rated.
 */

import type { Fault } from '#contracts';
import { anyOf } from '../../../models/http-failure.ts';
import { refused, unavailable } from '../faults.ts';

export interface CliError {
  text: string;
  /** The provider's HTTP status, where the CLI passes it on. */
  status?: number;
  /** Set when the CLI itself treated the error as a temporary failure of the provider. */
  isOutage?: boolean;
  /** Set when the CLI stopped before it called the model, so that nothing was billed. */
  isBeforeCall?: boolean;
}

/** A limit that lifts within this time is a rate limit, even if the provider calls it a quota. */
const MAX_RATE_LIMIT_WAIT_MS = 120_000;

const UNREACHABLE = 'The model provider is overloaded or cannot be reached.';

const WAIT = /(?:retry|try again|reset) (?:in|after) (\d+(?:\.\d+)?) ?(ms|s|seconds?)\b/i;
const NO_ALLOWANCE = /daily quota|limit: 0(?!\.?\d)/i;
const QUOTA = anyOf(
  /quota.exceeded|insufficient.quota|exceeded your [\w ]*quota|no quota|quota will reset/,
  /(?<!not your )usage.limit|(?:hit|reached) your (?!rate)[\w -]*limit|spend(?:ing)? (?:cap|limit)/,
  /credit balance|out of (?:[\w ]+ )?(?:credits|usage)/,
);
const LOGIN = anyOf(
  /not logged in|\/login|(?:log|sign)(?:ging|ing)? in again|no authentication|authentication (?:failed|token)/,
  /api key (?:not valid|expired)|invalid api key|token (?:has )?expired|could not be refreshed/,
  /token (?:has been )?revoked|invalid_grant/,
);
const MODEL =
  /model\b.*\b(?:not (?:available|supported|found)|does not exist|no longer (?:available|supported)|retired|deprecated)|unknown model/i;
const OUTAGE = anyOf(
  /connection|fetch failed|network|socket|sending request|unable to connect|stream disconnected|timed out/,
  /\bE(?:CONN[A-Z]+|NOTFOUND|AI_AGAIN|TIMEDOUT|(?:NET|HOST)UNREACH)\b|premature close|\bterminated\b/,
  /empty or malformed response|incomplete JSON segment/,
  /overloaded|high demand|at capacity|rate.limit|internal server error/,
);

export const PERSONAL_GOOGLE_LOGIN =
  'Google no longer serves the Gemini CLI to personal accounts. Set GEMINI_API_KEY. With a licence for Gemini Code Assist Standard or Enterprise, set GOOGLE_CLOUD_PROJECT.';

export const BLOCKED = refused("The model provider's safety filter blocked the prompt or the reply.");

/** Refusals that logging in again would not fix, although many come as a 401 or a 403. The first match is used. */
const REFUSALS: [RegExp, Fault][] = [
  [
    /location is not supported|available in your (?:location|country|region)|(?:restricted|unsupported).(?:region|country)|territory not supported/i,
    refused('The model provider does not serve this region or network.'),
  ],
  [
    /IneligibleTierError|Code Assist for individuals|This client is no longer supported/,
    refused(PERSONAL_GOOGLE_LOGIN),
  ],
  [
    /setting the GOOGLE_CLOUD_PROJECT|Invalid Google Cloud Project ID/,
    refused('This Google account needs a project. Set GOOGLE_CLOUD_PROJECT to its id, not its number.'),
  ],
  [
    /account (?:validation required|is on hold)|(?:account|organization) (?:has been|is|was) (?:disabled|suspended|deactivated)|disabled organization/i,
    refused('The model provider has suspended this account, or wants it verified. Sign in on its website.'),
  ],
  [
    /not available with the [\w ]+ plan|upgrade to (?:plus|pro)|with a ChatGPT account/i,
    refused(
      'The account\'s plan does not include this model or this CLI. Change the plan, or "model" in the agents file.',
    ),
  ],
  [
    /not authorized to use|denied by [\w ]*policy|not allowed for this organization|your organization (?:has disabled|requires|does)/i,
    refused(
      "The account's organisation does not allow this CLI, or this kind of login. Ask its administrator.",
    ),
  ],
  [
    /Copilot Requests|classic personal access token/i,
    refused('Copilot needs a fine-grained GitHub token with the "Copilot Requests" permission.'),
  ],
  [
    /newer version of|please (?:update|upgrade) (?:claude|codex|to the latest)/i,
    refused('The model provider needs a newer version of this CLI. Update it.'),
  ],
  [/content.?filter|(?:been|was|safeguards) flagged|for safety reasons|usage policy/i, BLOCKED],
  [
    /prompt is too long|context (?:window|length|size)/i,
    refused("The prompt does not fit the model's context window."),
  ],
  [
    /self.signed certificate|unable to (?:get local issuer|verify the first) certificate|certificate (?:verif|has expired)|invalid peer certificate/i,
    refused(
      "The CLI does not trust the provider's certificate. Behind a proxy, set NODE_EXTRA_CA_CERTS or SSL_CERT_FILE.",
    ),
  ],
];

/** The provider's fault that the error shows, or null if the error does not seem to come from the provider. */
export function providerFaultOf({ text, status = 0, isOutage }: CliError, loginRemedy: string): Fault | null {
  const waitMs = waitMsIn(text);
  const liftsSoon = waitMs !== undefined && waitMs <= MAX_RATE_LIMIT_WAIT_MS;
  const outage = (message: string): Fault => unavailable(message, waitMs);

  if (status === 402 || NO_ALLOWANCE.test(text) || (QUOTA.test(text) && !liftsSoon)) {
    return refused(
      "The account's quota or usage limit with the model provider is used up. Add credit, or wait for the limit to reset.",
    );
  }
  if (status === 429) return outage('The model provider is limiting requests (HTTP 429).');
  if (status === 408 || status >= 500) return outage(`The model provider failed (HTTP ${status}).`);
  const [, refusal] = REFUSALS.find(([pattern]) => pattern.test(text)) ?? [];
  if (refusal) return refusal;
  if (isOutage) return outage(UNREACHABLE);
  if (status === 404 || MODEL.test(text)) {
    return refused('The model provider does not offer this model. Check "model" in the agents file.');
  }
  if (status === 401 || LOGIN.test(text)) {
    return refused(`The model provider has no valid key or login for this agent. ${loginRemedy}`);
  }
  if (status === 403)
    return refused(
      'The model provider denies this account access (HTTP 403). Check its plan, permissions and region.',
    );
  if (status >= 400) return refused(`The model provider refused the request (HTTP ${status}).`);
  return OUTAGE.test(text) ? outage(UNREACHABLE) : null;
}

function waitMsIn(text: string): number | undefined {
  const [, amount, unit] = WAIT.exec(text) ?? [];
  return amount === undefined ? undefined : Math.ceil(Number(amount) * (unit === 'ms' ? 1 : 1000));
}
