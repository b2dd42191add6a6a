/** Each provider's adapter for the AI SDK, and our settings in its words. */
import { type AnthropicLanguageModelOptions, createAnthropic } from '@ai-sdk/anthropic';
import { createDeepSeek, type DeepSeekLanguageModelOptions } from '@ai-sdk/deepseek';
import { createGoogleGenerativeAI, type GoogleLanguageModelOptions } from '@ai-sdk/google';
import { createGroq } from '@ai-sdk/groq';
import { createMistral } from '@ai-sdk/mistral';
import { createOpenAI, type OpenAILanguageModelResponsesOptions } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import type { generateText, wrapLanguageModel } from 'ai';
import { createOllama } from 'ollama-ai-provider-v2';
import { serverRootOf } from './endpoint.ts';
import type { Effort, ModelSettings, ProviderName } from './settings.ts';
import type { RequestBody, WorkaroundName } from './workarounds.ts';

export interface AdapterOptions {
  /** Always given in full, or an adapter would take what is missing from the environment. */
  connection: { baseURL: string; apiKey: string; fetch: typeof fetch };
  /** The conversation will go on, so it is worth paying to cache it. */
  isConversation: boolean;
  contextTokens: number | undefined;
  workarounds: ReadonlySet<WorkaroundName>;
}

type CallOptions = Parameters<typeof generateText>[0];

export interface Adapter
  extends Pick<Parameters<typeof wrapLanguageModel>[0], 'model'>,
    Pick<CallOptions, 'maxOutputTokens' | 'providerOptions' | 'seed'> {
  /** Adds to the request what the adapter has no option for. */
  amend?(body: RequestBody): RequestBody;
}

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
const DEEPSEEK_EFFORTS = {
  minimal: 'low',
  low: 'low',
  medium: 'high',
  high: 'high',
  xhigh: 'max',
  max: 'max',
} as const;
const OLLAMA_THINKING = {
  none: false,
  minimal: 'low',
  low: 'low',
  medium: 'medium',
  high: 'high',
  xhigh: 'high',
  max: 'max',
};

export const ADAPTERS: Record<ProviderName, (settings: ModelSettings, options: AdapterOptions) => Adapter> = {
  anthropic: (settings, { connection, workarounds }) => {
    const { thinking, effort } = claudeThinking(settings);
    const budget = thinking && 'budgetTokens' in thinking ? Number(thinking.budgetTokens) : 0;
    const blockBinding = { prefixMismatchBehavior: 'drop_block' };
    return {
      model: createAnthropic(connection)(settings.model),
      // The SDK adds the budget to the limit, while ours includes it.
      maxOutputTokens: settings.max_tokens && Math.max(1, settings.max_tokens - budget),
      providerOptions: {
        anthropic: {
          effort,
          thinking: workarounds.has('drop_unbound_thinking') ? { ...thinking, blockBinding } : thinking,
        },
      },
    };
  },

  openai: ({ model, reasoning_effort }, { connection }) => ({
    model: createOpenAI(connection).responses(model),
    providerOptions: {
      openai: {
        store: false,
        // Unforced, the SDK drops the effort of a model that it does not know.
        ...(reasoning_effort && { reasoningEffort: reasoning_effort, forceReasoning: true }),
      } satisfies OpenAILanguageModelResponsesOptions,
    },
  }),

  google: (settings, { connection }) => ({
    model: createGoogleGenerativeAI(connection)(settings.model),
    providerOptions: { google: { thinkingConfig: geminiThinking(settings) } },
  }),

  openrouter: ({ model, reasoning_effort: effort }, { connection, isConversation }) => ({
    model: createOpenRouter(connection).chat(model),
    providerOptions: {
      openrouter: {
        reasoning: effort && { effort },
        // Other makers' models cache by themselves.
        cacheControl: isConversation && model.includes('anthropic/') ? { type: 'ephemeral' } : undefined,
      },
    },
  }),

  deepseek: ({ model, reasoning_effort: effort }, { connection }) => ({
    model: createDeepSeek(connection)(model),
    providerOptions: {
      deepseek: {
        ...(effort === 'none' && { thinking: { type: 'disabled' } }),
        ...(effort && effort !== 'none' && { reasoningEffort: DEEPSEEK_EFFORTS[effort] }),
      } satisfies DeepSeekLanguageModelOptions,
    },
  }),

  // These two adapters know fewer efforts than their APIs take, so the API is left to judge.
  groq: ({ model, reasoning_effort }, { connection }) => ({
    model: createGroq(connection)(model),
    amend: (body) => ({ ...body, reasoning_effort }),
  }),

  mistral: ({ model, reasoning_effort }, { connection }) => ({
    model: createMistral(connection)(model),
    amend: (body) => ({ ...body, reasoning_effort }),
  }),

  ollama: (settings, { connection: { baseURL, apiKey, fetch }, contextTokens }) => ({
    model: createOllama({
      baseURL: `${serverRootOf(baseURL)}/api`,
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      fetch,
    })(settings.model),
    // It goes into the options below. The adapter would warn that it is not supported.
    seed: undefined,
    amend: (body) => ollamaRequest(body, settings, contextTokens),
  }),

  'openai-compatible': ({ model, reasoning_effort }, { connection }) => ({
    model: createOpenAICompatible({ name: 'compatible', ...connection })(model),
    providerOptions: { compatible: { reasoningEffort: reasoning_effort } },
  }),
};

/** The adapter turns thinking off, and puts the sampling settings where Ollama does not read them. */
function ollamaRequest(body: RequestBody, settings: ModelSettings, num_ctx: number | undefined): RequestBody {
  const { reasoning_effort: effort, max_tokens: num_predict, seed } = settings;
  // Ollama's /v1 route, which an openai-compatible entry names, puts 1 in place of the model's own defaults.
  const unset = settings.provider === 'ollama' ? undefined : 1;
  const { temperature = unset, top_p = unset } = settings;
  return {
    model: body.model,
    messages: withToolNames(body.messages ?? []),
    tools: body.tools,
    stream: false,
    think: effort && OLLAMA_THINKING[effort],
    options: { num_ctx, num_predict, seed, temperature, top_p },
    // With these, Ollama refuses a prompt that does not fit, and stops a reply that fills the context.
    truncate: false,
    shift: false,
  };
}

/** Ollama's templates match a result to its call by the tool's name. */
function withToolNames(messages: NonNullable<RequestBody['messages']>): RequestBody['messages'] {
  const calls = messages.flatMap(
    ({ tool_calls = [] }) => tool_calls as { id: string; function: { name: string } }[],
  );
  const names = new Map<unknown, string>(calls.map((call) => [call.id, call.function.name]));
  return messages.map((message) => ({ ...message, tool_name: names.get(message.tool_call_id) }));
}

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
