/** Each provider's client, and its words for a reasoning effort. */
import { type AnthropicLanguageModelOptions, createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI, type GoogleLanguageModelOptions } from '@ai-sdk/google';
import { createOpenAI, type OpenAILanguageModelResponsesOptions } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { generateText, wrapLanguageModel } from 'ai';
import type { Effort, ModelSettings, ProviderName } from './settings.ts';

/** Always given in full, or the SDK would take what is missing from the environment. */
interface Connection {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

type Call = Pick<Parameters<typeof generateText>[0], 'maxOutputTokens' | 'providerOptions'> &
  Pick<Parameters<typeof wrapLanguageModel>[0], 'model'>;

/** For models that take a number of thinking tokens instead of a level. */
const THINKING_TOKENS: Record<Effort, number> = {
  none: 0,
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 24_576,
};
const CLAUDE_WITH_BUDGET = /claude-(?:3|[a-z]+-4(?:-[015])?(?:$|-\d{8}|-latest))/;
const GEMINI_WITH_BUDGET = /gemini-2/;

export const PROVIDERS: Record<ProviderName, (settings: ModelSettings, connection: Connection) => Call> = {
  anthropic: (settings, connection) => {
    const anthropic = claudeThinking(settings);
    const { thinking = {} } = anthropic;
    const budget = 'budgetTokens' in thinking ? Number(thinking.budgetTokens) : 0;
    return {
      model: createAnthropic(connection)(settings.model),
      // The SDK adds the budget to the limit, while ours includes it.
      maxOutputTokens: settings.max_tokens && Math.max(1, settings.max_tokens - budget),
      providerOptions: { anthropic },
    };
  },

  openai: ({ model, max_tokens, reasoning_effort }, connection) => ({
    model: createOpenAI(connection).responses(model),
    maxOutputTokens: max_tokens,
    providerOptions: {
      openai: {
        store: false,
        // Unforced, the SDK drops the effort of a model that it does not know.
        ...(reasoning_effort && { reasoningEffort: reasoning_effort, forceReasoning: true }),
      } satisfies OpenAILanguageModelResponsesOptions,
    },
  }),

  google: (settings, connection) => ({
    model: createGoogleGenerativeAI(connection)(settings.model),
    maxOutputTokens: settings.max_tokens,
    providerOptions: { google: { thinkingConfig: geminiThinking(settings) } },
  }),

  'openai-compatible': ({ model, max_tokens, reasoning_effort }, connection) => ({
    model: createOpenAICompatible({ name: 'compatible', ...connection })(model),
    maxOutputTokens: max_tokens,
    providerOptions: { compatible: { reasoningEffort: reasoning_effort } },
  }),
};

function claudeThinking({
  model,
  reasoning_effort: effort,
  max_tokens = Number.POSITIVE_INFINITY,
}: ModelSettings): Pick<AnthropicLanguageModelOptions, 'thinking' | 'effort'> {
  if (!effort) return {};
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  if (!CLAUDE_WITH_BUDGET.test(model))
    return { thinking: { type: 'adaptive' }, effort: effort === 'minimal' ? 'low' : effort };
  const fitting = Math.min(THINKING_TOKENS[effort], Math.floor(max_tokens / 2));
  return { thinking: { type: 'enabled', budgetTokens: Math.max(THINKING_TOKENS.minimal, fitting) } };
}

function geminiThinking({
  model,
  reasoning_effort: effort,
}: ModelSettings): GoogleLanguageModelOptions['thinkingConfig'] {
  if (!effort) return undefined;
  const includeThoughts = effort !== 'none';
  if (GEMINI_WITH_BUDGET.test(model)) return { includeThoughts, thinkingBudget: THINKING_TOKENS[effort] };
  if (effort === 'none') return { thinkingLevel: 'minimal' };
  return { includeThoughts, thinkingLevel: effort === 'xhigh' || effort === 'max' ? 'high' : effort };
}
