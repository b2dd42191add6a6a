/**
 * Reads token usage and cost from a provider's raw response. The AI SDK's figures are not used, because the SDK drops
 * the usage of a response that it cannot parse, although the provider still bills that call.
 */
import { isUndefined, omitBy } from 'es-toolkit';
import { z } from 'zod';
import type { Tokens } from '#contracts';

const CHARS_PER_TOKEN = 4;
const XAI_TICKS_PER_USD = 1e10;

export interface UsageReport {
  /** The model that answered. */
  model?: string;
  /** The token counts. An input or output count that the provider did not report is 0. */
  tokens?: Tokens;
  /** The part of `tokens.cache_write` that is kept for an hour, which costs more. */
  cacheWrite1h?: number;
  webSearches?: number;
  serviceTier?: string;
  /** What the provider says that it charged. */
  costUsd?: number;
}

// A malformed field becomes undefined, so that the other fields can still be read.
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);
const count = optional(z.int().nonnegative());
const amount = z.number().nonnegative();
const dollars = optional(amount);
const name = optional(z.string());
const inputDetails = optional(z.object({ cached_tokens: count, cache_write_tokens: count }));
const outputDetails = optional(z.object({ reasoning_tokens: count, thinking_tokens: count }));

/** The `usage` object of Chat Completions, OpenAI's Responses API and Anthropic's Messages API. */
const usageSchema = z.object({
  prompt_tokens: count,
  input_tokens: count,
  completion_tokens: count,
  output_tokens: count,
  total_tokens: count,
  prompt_tokens_details: inputDetails,
  input_tokens_details: inputDetails,
  completion_tokens_details: outputDetails,
  output_tokens_details: outputDetails,
  // SGLang reports reasoning tokens here.
  reasoning_tokens: count,
  // DeepSeek, Mistral and Moonshot each report cached input under a name of their own.
  prompt_cache_hit_tokens: count,
  num_cached_tokens: count,
  cached_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  cache_creation: optional(z.object({ ephemeral_1h_input_tokens: count })),
  server_tool_use: optional(z.object({ web_search_requests: count })),
  service_tier: name,
  // Perplexity itemises its cost in an object.
  cost: optional(
    z.union([amount, z.object({ total_cost: amount }).transform(({ total_cost }) => total_cost)]),
  ),
  is_byok: optional(z.boolean()),
  cost_details: optional(z.object({ upstream_inference_cost: dollars })),
  cost_in_usd_ticks: dollars,
});
type Usage = z.infer<typeof usageSchema>;

const geminiUsageSchema = z.object({
  promptTokenCount: count,
  cachedContentTokenCount: count,
  candidatesTokenCount: count,
  thoughtsTokenCount: count,
});

const responseSchema = z
  .object({
    model: name,
    modelVersion: name,
    service_tier: name,
    usage: optional(usageSchema),
    usageMetadata: optional(geminiUsageSchema),
    // Ollama's native API reports input and output tokens here.
    prompt_eval_count: count,
    eval_count: count,
  })
  .catch({});

export function usageIn(body: unknown): UsageReport {
  const { usage, usageMetadata, ...response } = responseSchema.parse(body);
  const ollamaTokens = { input: response.prompt_eval_count ?? 0, output: response.eval_count ?? 0 };
  const tokens = usageMetadata ? geminiTokens(usageMetadata) : usage ? tokensOf(usage) : ollamaTokens;
  return {
    model: response.model ?? response.modelVersion,
    tokens: tokens.input + tokens.output > 0 ? (omitBy(tokens, isUndefined) as Tokens) : undefined,
    cacheWrite1h: usage?.cache_creation?.ephemeral_1h_input_tokens,
    webSearches: usage?.server_tool_use?.web_search_requests,
    serviceTier: response.service_tier ?? usage?.service_tier,
    costUsd: usage && chargeOf(usage),
  };
}

/** Estimates missing token counts from the texts' lengths, so that a mission's limits still apply to such a call. */
export function withEstimates(tokens: Tokens | undefined, sent: string, written: string): Tokens {
  return {
    ...tokens,
    input: tokens?.input || estimatedTokens(sent),
    output: tokens?.input ? tokens.output : tokens?.output || estimatedTokens(written),
  };
}

export function estimatedTokens(text: string): number {
  return Math.ceil(text.length / CHARS_PER_TOKEN);
}

function tokensOf(usage: Usage): Tokens {
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  // Anthropic's `input_tokens` excludes cached tokens, so add them. Other providers include them.
  const input = usage.prompt_tokens ?? (usage.input_tokens ?? 0) + (read ?? 0) + (written ?? 0);
  const stated = usage.completion_tokens ?? usage.output_tokens ?? 0;
  // Gemini's and xAI's Chat Completions count reasoning only in the total.
  const unstated = input > 0 ? Math.max(0, (usage.total_tokens ?? 0) - input - stated) : 0;
  const ofInput = usage.prompt_tokens_details ?? usage.input_tokens_details;
  const ofOutput = usage.completion_tokens_details ?? usage.output_tokens_details;
  return {
    input,
    output: stated + unstated,
    cached_input:
      ofInput?.cached_tokens ??
      usage.prompt_cache_hit_tokens ??
      usage.num_cached_tokens ??
      usage.cached_tokens ??
      read,
    cache_write: ofInput?.cache_write_tokens ?? written,
    reasoning:
      ofOutput?.reasoning_tokens ||
      ofOutput?.thinking_tokens ||
      usage.reasoning_tokens ||
      unstated ||
      undefined,
  };
}

function geminiTokens(usage: z.infer<typeof geminiUsageSchema>): Tokens {
  return {
    input: usage.promptTokenCount ?? 0,
    output: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
    cached_input: usage.cachedContentTokenCount,
    reasoning: usage.thoughtsTokenCount,
  };
}

function chargeOf({ cost, is_byok, cost_details, cost_in_usd_ticks: ticks }: Usage): number | undefined {
  if (ticks !== undefined) return ticks / XAI_TICKS_PER_USD;
  const upstream = cost_details?.upstream_inference_cost;
  // With the user's own provider key (BYOK), OpenRouter's `cost` is only its fee, so add the upstream cost.
  const isBilledUpstream = is_byok ?? (upstream ?? 0) > (cost ?? 0);
  if (!isBilledUpstream) return cost;
  return upstream === undefined ? undefined : (cost ?? 0) + upstream;
}
