/**
 * Classifies a provider's HTTP error. Providers use statuses differently, so the rules also match the text of the body.
 * The first rule that matches wins.
 */
import { z } from 'zod';
import { BLOCKED, type Failure, type FailureKind, UNPARSABLE_OUTPUT } from './failure.ts';
import { HttpError } from './transport.ts';

/** Advice for each kind of failure, worded for the settings that this model has. */
export interface Remedies {
  key: string;
  model: string;
  address: string;
  context: string;
  /** Advice for a rejected setting, for callers whose settings are not those of an `api` agent in the agents file. */
  settings?: string;
}

const UNPARSABLE =
  /tool_use_failed|output_parse_failed|failed_generation|tool.call validation failed|(?:error parsing|failed to parse) (?:tool call|input at pos)|invalid tool call|model produced (?:invalid|output that does not match)/i;
const TOKEN_RATE = /tokens per min|\bTPM\b|rate.limit/i;
const OVERFLOW = anyOf(
  /context.{0,24}(?:length|window|size|limit|overflow)/,
  /(?:prompt|input|conversation) (?:is )?too (?:long|large)/,
  /maximum (?:prompt|input|model) length|model token limit|range of input length/,
  /(?:prompt|input) (?:(?:token count|length).{0,40})?exceeds/,
  /input tokens exceed|too many input tokens/,
  /reduce the length of the messages|tokens \+ .max_new_tokens/,
);
const NO_TOOLS =
  /not support (?:tool|function)|support tool use|requires --jinja|--enable-auto-tool-choice|tool (?:use|calling).{0,12} not supported/i;
/** Ollama's errors for a model that is too large to load. Running out of memory during a call may be temporary. */
const NO_MEMORY = anyOf(
  /requires more system memory|out-of-memory during startup/,
  /process has terminated.{0,300}(?:out of (?:device )?memory|malloc failed|failed to allocate)/,
);
const NO_CREDIT =
  /insufficient.(?:credit|balance|funds)|credit balance|out of credits|credits are depleted|have any credits|arrearage/i;
/** Matches a used-up quota. Kept narrow, as messages about temporary rate limits also say "quota" and "billing". */
const NO_QUOTA =
  /insufficient.quota|billing.hard.limit|spend(?:ing)?.(?:cap|limit)|usage limit|budget.{0,16}exceeded|key limit exceeded|PerDay|(?:models|tokens|requests).per.day|limit: 0(?!\.?\d)/i;
/** OpenAI says this when credit runs out, and Google for any limit. Only a temporary limit comes with a retry delay. */
const OVER_QUOTA = /exceeded your current quota/i;
const POLICY =
  /content.(?:filter|policy|management)|moderation|flagged|guardrail|usage polic|safety system|data_inspection_failed|content exists risk/i;
const REGION = /unsupported.country|location is not supported|not available in your (?:region|country)/i;
const BAD_KEY = /API.key.(?:not valid|invalid|expired)|(?:invalid|incorrect).api.key/i;
const NO_MODEL =
  /model.not.found|does not support chat|unexpected endpoint|(?:unknown|invalid|not a valid) model|model.{0,200}(?:not found|not exist|decommissioned|retired|no longer (?:available|supported))/i;
/** HTTP statuses worth a retry: conflict, failed dependency, too early, Groq at capacity, provider cancelled. */
const TEMPORARY_STATUSES = [409, 424, 425, 498, 499];
const TEMPORARY =
  /overloaded|at capacity|temporar(?:y|ily)|try again (?:later|shortly|in)|model (?:is (?:unloaded|loading)|has crashed)/i;
const BAD_HISTORY =
  /\b(?:messages|contents|input)[.[]\d|message.order|roles? must alternate|unexpected role|thought.signature|\bthinking\b.{0,2} block|different conversation|reasoning_(?:content|details)|encrypted.content|tool.call.id/i;
const SETTINGS: Record<string, RegExp> = {
  temperature: /temperature/i,
  top_p: /top_?p\b/i,
  seed: /\bseed\b/i,
  max_tokens: /max_?(?:completion_|output_?)?tokens/i,
  reasoning_effort: /effort|thinking|reasoning/i,
};
const GOOGLE_WAIT = /"retryDelay":\s*"(\d+(?:\.\d+)?)s"/;

export function failureOfHttp(error: HttpError, remedies: Remedies): Failure {
  const { status, headers, message: text } = error;
  const waitMs = retryAfterMs(headers, text);
  const failure = (kind: FailureKind, what: string, remedy = ''): Failure => ({
    kind,
    message: `The model provider ${what} (HTTP ${status}). ${remedy}`.trim(),
    ...((kind === 'outage' || kind === 'quota') && { retryAfterMs: waitMs }),
  });

  const refused = (what: string, remedy: string): Failure => failure('refused', what, remedy);
  if (status < 400) return refused('redirects the call', remedies.address);
  // Check this before the other patterns: the error quotes the model's output, which could match any of them.
  if (UNPARSABLE.test(text)) return UNPARSABLE_OUTPUT;
  if ((status === 413 && TOKEN_RATE.test(text)) || (status === 429 && /request too large/i.test(text)))
    return failure(
      'too_large',
      "says that this one request is over the plan's token rate limit",
      'Move to a plan with more tokens per minute, or lower "max_tokens" in the agents file.',
    );
  // Local servers report some permanent errors as a 500, so check for those before treating a 500 as an outage.
  if (NO_MEMORY.test(text))
    return refused(
      'has too little memory for this model',
      'Lower "context_tokens", or choose a smaller model.',
    );
  if (NO_TOOLS.test(text))
    return refused(
      'offers no tool calls for this model',
      "Turn on the server's tool calling, or choose a model that supports tools.",
    );
  if (status === 413 || (status !== 429 && OVERFLOW.test(text)))
    return failure('too_large', "says that the prompt does not fit the model's context", remedies.context);
  if ([400, 500].includes(status) && /roles? must alternate|jinja exception/i.test(text))
    return failure('bad_history', "says that the conversation does not suit the model's chat template");
  if (status === 408 || status >= 500) return failure('outage', 'failed');

  // A 402 with a retry delay is temporary: OpenRouter reserves credit for calls in flight, and frees it when they end.
  if (status === 402 && waitMs !== undefined)
    return failure('outage', 'is limiting the spend of calls under way');
  if (status === 402 || NO_CREDIT.test(text))
    return refused("says that the account's credit is used up", 'Add credit.');
  if (NO_QUOTA.test(text) || (OVER_QUOTA.test(text) && waitMs === undefined))
    return failure(
      'quota',
      "says that the account's quota or usage limit is reached",
      'Add credit, or raise the limit.',
    );
  if (status === 429) return failure('outage', 'is limiting requests');
  if (status === 401 || BAD_KEY.test(text)) return refused('has no valid key for this agent', remedies.key);
  if (status === 404 && /data policy/i.test(text))
    return refused(
      "has no endpoint that the account's data policy allows",
      "Change the account's privacy settings.",
    );
  if (POLICY.test(text)) return BLOCKED;
  if (status === 451 || REGION.test(text))
    return refused('does not serve this region', 'Choose another provider.');
  if (status === 403) return refused('denies access to this model', remedies.key);
  if (status === 404 || status === 410 || NO_MODEL.test(text))
    return refused('does not offer this model', remedies.model);

  const isTemporary = TEMPORARY_STATUSES.includes(status) || headers.get('x-should-retry') === 'true';
  if (isTemporary || waitMs !== undefined || TEMPORARY.test(text))
    return failure('outage', 'cannot take the call now');
  if (BAD_HISTORY.test(text)) return failure('bad_history', 'does not accept the conversation');
  const named = Object.keys(SETTINGS).filter((setting) => SETTINGS[setting]?.test(text));
  const { settings } = remedies;
  return named.length > 0
    ? refused('refused a setting', settings ?? `Check "${named.join('" and "')}" in the agents file.`)
    : failure('bad_request', 'refused the request', settings ?? '`agora doctor --try` shows its own words.');
}

export function retryAfterMs(headers: Headers, body: string): number | undefined {
  const amount = (text: string | null | undefined): number => (text ? Number(text) : Number.NaN);
  const after = headers.get('retry-after');
  // Compare a Retry-After date with the provider's Date header, because our own clock may be wrong.
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const waitMs = [
    amount(headers.get('retry-after-ms')),
    amount(after) * 1000,
    Date.parse(after ?? '') - now,
    amount(GOOGLE_WAIT.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return waitMs === undefined ? undefined : Math.max(0, Math.ceil(waitMs));
}

const errorSchema = z.union([z.string().min(1), z.looseObject({ message: z.string() })]);
const errorInSuccessSchema = z.union([
  z.object({ error: errorSchema }).transform(({ error }) => error),
  z
    .object({ choices: z.tuple([z.object({ error: errorSchema })]) })
    .transform(({ choices }) => choices[0].error),
  // MiniMax reports errors in `base_resp`, where a status code of 0 means success.
  z
    .object({ base_resp: z.object({ status_code: z.int().positive(), status_msg: z.string().min(1) }) })
    .transform(({ base_resp }) => base_resp.status_msg),
]);

/** Finds an error in the body of an HTTP 200. Routers such as OpenRouter send one after the headers have gone out. */
export function errorInSuccess(body: unknown, headers: Headers): HttpError | null {
  const { data: error } = errorInSuccessSchema.safeParse(body);
  if (!error) return null;
  const code = typeof error === 'string' ? Number.NaN : Number(error.code);
  const text = JSON.stringify(error);
  // Treat an error that has no status as temporary (502), unless its text shows that it is permanent (400).
  const isPermanent = [NO_CREDIT, NO_QUOTA, BAD_KEY, POLICY, NO_MODEL].some((words) => words.test(text));
  const assumed = isPermanent ? 400 : 502;
  return new HttpError(code >= 400 && code < 600 ? code : assumed, headers, text);
}

/** A case-insensitive regex that matches any of the patterns. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}
