/** Detects a Claude subscription token, in any setting, because only the operator's own missions may use one. */
import type { Endpoint } from '../../models/endpoint.ts';

export const SUBSCRIPTION_VARIABLE = 'CLAUDE_CODE_OAUTH_TOKEN';
/** The prefix of subscription tokens, from `claude setup-token` or a login. API keys begin with sk-ant-api instead. */
const TOKEN_PREFIX = 'sk-ant-oat';

/** Whether calls to the endpoint carry a subscription token. `credentials` are the keys and headers sent to it. */
export function sendsSubscriptionToken(
  endpoint: Endpoint,
  credentials: readonly string[],
  hostEnv: NodeJS.ProcessEnv,
): boolean {
  const known = hostEnv[SUBSCRIPTION_VARIABLE]?.trim();
  const words = [...credentials, ...endpoint.secrets].flatMap((value) => value.match(/\S+/g) ?? []);
  return words.some((word) => word.includes(TOKEN_PREFIX) || word === known);
}
