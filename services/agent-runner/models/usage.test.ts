import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokensSchema } from '#contracts';
import { usageIn } from './usage.ts';

const CHAT = { prompt_tokens: 100, completion_tokens: 20 };

test.each([
  [
    'Chat Completions',
    {
      usage: {
        ...CHAT,
        prompt_tokens_details: { cached_tokens: 64 },
        completion_tokens_details: { reasoning_tokens: 15 },
      },
    },
    { input: 100, output: 20, cached_input: 64, reasoning: 15 },
  ],
  [
    'reasoning that is only in the total',
    { usage: { ...CHAT, total_tokens: 1000 } },
    { input: 100, output: 900, reasoning: 880 },
  ],
  [
    'DeepSeek',
    { usage: { ...CHAT, prompt_cache_hit_tokens: 64 } },
    { input: 100, output: 20, cached_input: 64 },
  ],
  ['SGLang', { usage: { ...CHAT, reasoning_tokens: 15 } }, { input: 100, output: 20, reasoning: 15 }],
  ['Mistral', { usage: { ...CHAT, num_cached_tokens: 64 } }, { input: 100, output: 20, cached_input: 64 }],
  [
    'Claude behind LiteLLM, whose prompt_tokens include the cache',
    { usage: { ...CHAT, cache_read_input_tokens: 60, cache_creation_input_tokens: 30 } },
    { input: 100, output: 20, cached_input: 60, cache_write: 30 },
  ],
  [
    'Anthropic, whose input_tokens do not',
    {
      usage: {
        input_tokens: 10,
        output_tokens: 20,
        cache_read_input_tokens: 60,
        cache_creation_input_tokens: 30,
      },
    },
    { input: 100, output: 20, cached_input: 60, cache_write: 30 },
  ],
  [
    'Responses',
    {
      usage: {
        input_tokens: 100,
        output_tokens: 20,
        input_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 },
        output_tokens_details: { reasoning_tokens: 15 },
      },
    },
    { input: 100, output: 20, cached_input: 60, cache_write: 30, reasoning: 15 },
  ],
  [
    'Gemini',
    {
      usageMetadata: {
        promptTokenCount: 100,
        cachedContentTokenCount: 64,
        candidatesTokenCount: 5,
        thoughtsTokenCount: 15,
      },
    },
    { input: 100, output: 20, cached_input: 64, reasoning: 15 },
  ],
  ['Ollama', { prompt_eval_count: 100, eval_count: 20 }, { input: 100, output: 20 }],
  ['output alone', { usage: { prompt_tokens: 0, completion_tokens: 20 } }, { input: 0, output: 20 }],
  [
    'one garbled figure',
    { usage: { ...CHAT, total_tokens: 'many', prompt_tokens_details: [] } },
    { input: 100, output: 20 },
  ],
  ['nothing but zeros', { usage: { prompt_tokens: 0, completion_tokens: 0 } }, undefined],
])('the tokens of %s', (_, body, tokens) => {
  expect(usageIn(body).tokens).toStrictEqual(tokens);
});

test.each([
  [{ cost: 0.42, is_byok: false, cost_details: { upstream_inference_cost: 0.42 } }, 0.42],
  [{ cost: 0.42, cost_details: { upstream_inference_cost: 0.42 } }, 0.42],
  [{ cost: 0, cost_details: { upstream_inference_cost: 0.42 } }, 0.42],
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
  [{ cost: 0, is_byok: true }, undefined],
  [{ cost: 0, cost_details: { upstream_inference_cost: null } }, 0],
  [
    { cost: { input_tokens_cost: 0.01, output_tokens_cost: 0.4, request_cost: 0.01, total_cost: 0.42 } },
    0.42,
  ],
  [{ cost: { input_tokens_cost: 0.01 } }, undefined],
  [{ cost_in_usd_ticks: 4_200_000_000 }, 0.42],
])('a usage of %j says that %s was charged', (usage, costUsd) => {
  expect(usageIn({ usage }).costUsd).toBe(costUsd);
});

test('whatever a server sends, the tokens are whole numbers or absent', () => {
  const name = fc.constantFrom(
    'prompt_tokens',
    'input_tokens',
    'completion_tokens',
    'total_tokens',
    'cached_tokens',
    'prompt_tokens_details',
  );
  const usage = fc.dictionary(name, fc.oneof(fc.nat(), fc.jsonValue()));
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.record({ usage })), (body) => {
      expect(tokensSchema.optional().safeParse(usageIn(body).tokens).success).toBe(true);
    }),
    { seed: 13 },
  );
});
