/** Only its owner may use a Claude subscription, so its token is detected in whichever setting it was put. */
import type { Endpoint } from '../../models/endpoint.ts';

export const SUBSCRIPTION_VARIABLE = 'CLAUDE_CODE_OAUTH_TOKEN';
/** How the tokens of `claude setup-token` and of a login begin. API keys begin with sk-ant-api. */
const TOKEN_PREFIX = 'sk-ant-oat';

/** `credentials` are the keys and the headers' values that go to the endpoint. */
export function sendsSubscriptionToken(
  endpoint: Endpoint,
  credentials: readonly string[],
  hostEnv: NodeJS.ProcessEnv,
): boolean {
  const known = hostEnv[SUBSCRIPTION_VARIABLE]?.trim();
  const words = [...credentials, ...endpoint.secrets].flatMap((value) => value.match(/\S+/g) ?? []);
  return words.some((word) => word.includes(TOKEN_PREFIX) || word === known);
}
