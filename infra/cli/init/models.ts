/**
 * The hosted model that `agora init` suggests for each provider, and the id that it gives the agent.
 * The manual may name only these and the agent CLIs' defaults. models.test.ts checks that they are current.
 */
export const HOSTED_MODELS = {
  anthropic: { id: 'sonnet', model: 'claude-sonnet-5-5' },
  openai: { id: 'gpt', model: 'gpt-6-luna' },
  google: { id: 'flash', model: 'gemini-3.8-flash' },
  openrouter: { id: 'kimi', model: 'moonshotai/kimi-k3' },
  deepseek: { id: 'deepseek', model: 'deepseek-flash' },
  groq: { id: 'gpt-oss', model: 'openai/gpt-oss-120b' },
  mistral: { id: 'mistral', model: 'mistral-medium-latest' },
} as const;

export type HostedProvider = keyof typeof HOSTED_MODELS;

export function isHosted(provider: string): provider is HostedProvider {
  return provider in HOSTED_MODELS;
}
