export const PROVIDER_NAMES = ['anthropic', 'openai', 'google', 'openai-compatible'] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** All that decides how a model plays, apart from its endpoint and prompt. */
export interface ModelSettings {
  provider: ProviderName;
  model: string;
  temperature?: number;
  reasoning_effort?: Effort;
  max_tokens?: number;
}

/** Where each provider is, and the variables in which people keep its key. */
export const USUAL: Record<ProviderName, { baseUrl?: string; keyVariables: string[] }> = {
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', keyVariables: ['ANTHROPIC_API_KEY'] },
  openai: { baseUrl: 'https://api.openai.com/v1', keyVariables: ['OPENAI_API_KEY'] },
  google: {
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
  },
  'openai-compatible': { keyVariables: [] },
};

const REASONING_FAMILIES = [
  /(?:^|\/)o\d+(?:-|$)|gpt-(?:[5-9]|oss)|codex/i,
  /^(?:opus|sonnet)\b|claude-[a-z]+-[5-9]|gemini-(?:2\.5|[3-9]|[a-z]+-latest)|grok-(?:3-mini|[4-9])/i,
  /\br1\b|qwq|qwen-?[3-9]|magistral|glm-(?:4\.[5-9]|[5-9])|minimax-m|think|reason/i,
];

/** Whether a model of this name thinks before it answers, even when it is not asked to. */
export function isKnownToReason(model: string): boolean {
  return REASONING_FAMILIES.some((family) => family.test(model));
}
