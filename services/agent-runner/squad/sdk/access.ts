/** The address and the credential for the SDK's model calls. Only the proxy gets them, never the SDK's process. */
import { type Endpoint, endpointOf } from '../../models/endpoint.ts';
import { keyProblem, wouldLeakDefaultKey } from '../../models/key.ts';
import { type Environment, pickVariables } from '../../process/index.ts';
import { SUBSCRIPTION_VARIABLE, sendsSubscriptionToken } from '../driver/subscription.ts';

/** The environment variables that may hold the credential, in the order in which `claude` prefers them. */
const CREDENTIALS = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', SUBSCRIPTION_VARIABLE];
const ROUTING = ['ANTHROPIC_BASE_URL', 'ANTHROPIC_CUSTOM_HEADERS'];
/** The only variables that a role may set in the SDK's process. Others could make the SDK bypass the proxy. */
const TUNING = [
  'CLAUDE_CODE_EFFORT_LEVEL',
  'CLAUDE_CODE_MAX_OUTPUT_TOKENS',
  'CLAUDE_CODE_MAX_CONTEXT_TOKENS',
  'CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS',
  'MAX_THINKING_TOKENS',
  'DISABLE_PROMPT_CACHING',
];
const VENDOR_URL = 'https://api.anthropic.com';

const NO_CREDENTIAL =
  'The Claude Agent SDK has no key. Set ANTHROPIC_API_KEY where the runner starts, or run "claude setup-token" and set CLAUDE_CODE_OAUTH_TOKEN, or give the role an "api" agent in agora.yaml.';

export interface Access {
  endpoint: Endpoint;
  /** The name of the variable that holds the credential. The SDK builds its requests differently for each one. */
  variable: string;
  headers: Record<string, string>;
  tuning: Environment;
  usesSubscription: boolean;
}

export function accessOf(
  { env, detectLogin }: { env: Environment; detectLogin: boolean },
  hostEnv: NodeJS.ProcessEnv,
): Access | { problem: string } {
  const known = [...CREDENTIALS, ...ROUTING, ...TUNING];
  const unknown = Object.keys(env).find((name) => !known.includes(name));
  if (unknown) return { problem: `A role's "env" cannot set ${unknown}. It takes: ${known.join(', ')}.` };

  const own = pickVariables(env, known);
  const hasOwnCredential = CREDENTIALS.some((name) => name in own);
  const given = { ...pickVariables(hostEnv, [...(hasOwnCredential ? [] : CREDENTIALS), ...ROUTING]), ...own };
  const variable = CREDENTIALS.find((name) => name in given);
  if (!variable)
    return { problem: `${NO_CREDENTIAL}${detectLogin ? ' A stored "claude" login is not used.' : ''}` };

  const value = given[variable]?.trim() ?? '';
  const baseUrl = given.ANTHROPIC_BASE_URL ?? VENDOR_URL;
  if (keyProblem({ variable, value })) return { problem: `${variable} holds no key. Copy it again.` };
  if (!/^https?:/.test(baseUrl) || !URL.canParse(baseUrl))
    return { problem: 'ANTHROPIC_BASE_URL must be an http or https address.' };
  if (!hasOwnCredential && wouldLeakDefaultKey('anthropic', own.ANTHROPIC_BASE_URL))
    return { problem: `A role that sets ANTHROPIC_BASE_URL must set its key too, such as ${variable}.` };

  const endpoint = endpointOf('anthropic', baseUrl);
  const headers = {
    ...(endpoint.basicAuth && { authorization: `Basic ${endpoint.basicAuth}` }),
    ...customHeaders(given.ANTHROPIC_CUSTOM_HEADERS ?? ''),
    ...(variable === 'ANTHROPIC_API_KEY' ? { 'x-api-key': value } : { authorization: `Bearer ${value}` }),
  };
  const usesSubscription =
    variable === SUBSCRIPTION_VARIABLE || sendsSubscriptionToken(endpoint, Object.values(headers), hostEnv);
  return { endpoint, variable, headers, tuning: pickVariables(own, TUNING), usesSubscription };
}

/** Parses ANTHROPIC_CUSTOM_HEADERS, which has one `Name: value` on each line. */
function customHeaders(text: string): Record<string, string> {
  const lines = [...text.matchAll(/^\s*([\w-]+):(.*)$/gm)];
  return Object.fromEntries(lines.map(([, name = '', value = '']) => [name.toLowerCase(), value.trim()]));
}
