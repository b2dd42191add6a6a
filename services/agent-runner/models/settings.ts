export const PROVIDER_NAMES = [
  'anthropic',
  'openai',
  'google',
  'openrouter',
  'deepseek',
  'groq',
  'mistral',
  'ollama',
  'openai-compatible',
] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** The settings that decide how a model answers, apart from endpoint and prompt. They are hashed into `config_id`. */
export interface ModelSettings {
  provider: ProviderName;
  model: string;
  temperature?: number;
  reasoning_effort?: Effort;
  max_tokens?: number;
  top_p?: number;
  seed?: number;
  extra_body?: Record<string, unknown>;
}

/** Each provider's default base URL, and the environment variables that conventionally hold its key. */
export const PROVIDER_DEFAULTS: Record<ProviderName, { baseUrl?: string; keyVariables: string[] }> = {
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', keyVariables: ['ANTHROPIC_API_KEY'] },
  openai: { baseUrl: 'https://api.openai.com/v1', keyVariables: ['OPENAI_API_KEY'] },
  google: {
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
  },
  openrouter: { baseUrl: 'https://openrouter.ai/api/v1', keyVariables: ['OPENROUTER_API_KEY'] },
  deepseek: { baseUrl: 'https://api.deepseek.com', keyVariables: ['DEEPSEEK_API_KEY'] },
  groq: { baseUrl: 'https://api.groq.com/openai/v1', keyVariables: ['GROQ_API_KEY'] },
  mistral: { baseUrl: 'https://api.mistral.ai/v1', keyVariables: ['MISTRAL_API_KEY'] },
  ollama: { baseUrl: 'http://127.0.0.1:11434', keyVariables: [] },
  'openai-compatible': { keyVariables: [] },
};

const REASONING_FAMILIES = [
  /(?:^|\/)o\d+(?:-|$)|gpt-(?:[5-9]|oss)|codex/i,
  /^(?:opus|sonnet)\b|claude-[a-z]+-[5-9]|gemini-(?:2\.5|[3-9]|[a-z]+-latest)|grok-(?:3-mini|[4-9])/i,
  /\br1\b|qwq|qwen-?[3-9]|deepseek-(?:v[4-9]|flash|pro)|magistral|glm-(?:4\.[5-9]|[5-9])|minimax-m|think|reason/i,
];

/** Whether a model of this name thinks before it answers, even when it is not asked to. */
export function isKnownToReason(model: string): boolean {
  return REASONING_FAMILIES.some((family) => family.test(model));
}
