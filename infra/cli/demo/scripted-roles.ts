/** What agora.yaml holds when every role is filled by the scripted model. */

/** The name of the environment variable that holds a runner's dummy key. */
export const KEY_VARIABLE = 'SCRIPTED_MODEL_KEY';

export type EngineKind = 'sdk' | 'api';

const FREE = { input: 0, output: 0 };
const CALLS_AT_ONCE = 8;

/** Builds the agora.yaml content that gives every role the model at `modelUrl`, with `settings` added. */
export function scriptedRoles(engine: EngineKind, modelUrl: string, settings: object = {}): object {
  const role = { price: FREE, ...settings };
  if (engine === 'sdk') {
    const env = { ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: `\${${KEY_VARIABLE}}` };
    return { squad: { default: { model: 'scripted', env, ...role } } };
  }
  const scripted = {
    kind: 'api',
    provider: 'openai-compatible',
    base_url: `${modelUrl}/v1`,
    model: 'scripted',
    api_key_env: KEY_VARIABLE,
    concurrency: CALLS_AT_ONCE,
  };
  return { agents: { scripted }, squad: { default: { agent: 'scripted', ...role } } };
}
