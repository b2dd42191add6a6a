/** Creates each provider's AI SDK adapter, and translates an agent's settings into that adapter's options. */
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
  /** Always set every field. An adapter would fill a missing one from the process's environment. */
  connection: { baseURL: string; apiKey: string; fetch: typeof fetch };
  /** Whether more calls will follow with the same prefix, which makes prompt caching worth its price. */
  isConversation: boolean;
  contextTokens: number | undefined;
  workarounds: ReadonlySet<WorkaroundName>;
}

type CallOptions = Parameters<typeof generateText>[0];

export interface Adapter
  extends Pick<Parameters<typeof wrapLanguageModel>[0], 'model'>,
    Pick<CallOptions, 'maxOutputTokens' | 'providerOptions' | 'seed'> {
  /** Edits the request's body, for settings that the adapter has no option for. */
  amend?(body: RequestBody): RequestBody;
}

/** The thinking budget in tokens for each reasoning effort, for models that take a budget instead of an effort. */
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
      // The SDK adds the thinking budget to this limit, but our `max_tokens` already includes the budget.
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
        // Without `forceReasoning`, the SDK drops the effort for a model that it does not know.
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
        // Only Anthropic's models must be asked to cache. Other vendors cache automatically.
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

  // The Groq and Mistral adapters accept fewer effort levels than their APIs, so put the effort in the body directly.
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
    // `ollamaRequest` sets the seed. Passing it here would make the adapter warn that seeds are not supported.
    seed: undefined,
    amend: (body) => ollamaRequest(body, settings, contextTokens),
  }),

  'openai-compatible': ({ model, reasoning_effort }, { connection }) => ({
    model: createOpenAICompatible({ name: 'compatible', ...connection })(model),
    providerOptions: { compatible: { reasoningEffort: reasoning_effort } },
  }),
};

/** Rebuilds the adapter's Ollama request, which turns thinking off and puts sampling settings in the wrong place. */
function ollamaRequest(body: RequestBody, settings: ModelSettings, num_ctx: number | undefined): RequestBody {
  const { reasoning_effort: effort, max_tokens: num_predict, seed } = settings;
  // An openai-compatible agent expects the defaults of Ollama's /v1 route, where temperature and top_p are both 1.
  const unset = settings.provider === 'ollama' ? undefined : 1;
  const { temperature = unset, top_p = unset } = settings;
  return {
    model: body.model,
    messages: withToolNames(body.messages ?? []),
    tools: body.tools,
    stream: false,
    think: effort && OLLAMA_THINKING[effort],
    options: { num_ctx, num_predict, seed, temperature, top_p },
    // Make Ollama reject a prompt that does not fit and stop a reply that fills the context, instead of dropping text.
    truncate: false,
    shift: false,
  };
}

/** Adds the tool's name to each tool result, because Ollama's templates match results to calls by name. */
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
