import { calcPrice } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLI_NAMES } from '../moves/players/cli/index.ts';
import { agentOf, modelFor } from '../testing/agents.ts';
import { NEWER_THAN_TABLE, PRICED_AS } from './prices.ts';

const LOCAL = { base_url: 'http://127.0.0.1:1/v1' };
const CLAUDE = { provider: 'anthropic', model: 'claude-haiku-5-5' };
const CACHED = { input: 20_000, cached_input: 19_000, output: 10 };

test.each([
  ['a listed model', CLAUDE, { input: 1000, output: 1000 }, 0.0006],
  [
    'reads and writes of the cache',
    CLAUDE,
    { input: 100_000, cached_input: 50_000, cache_write: 40_000, output: 0 },
    0.0065,
  ],
  ['a long prompt, all of it at the higher tier', CLAUDE, { input: 100_001, output: 1000 }, 0.0525005],
  [
    'a closed model behind a proxy',
    { ...LOCAL, model: 'anthropic/claude-haiku-5-5' },
    { input: 1000, output: 1000 },
    0.0006,
  ],
  ['an open model on a server of unknown prices', { ...LOCAL, model: 'gpt-oss-120b' }, CACHED, null],
  [
    'the same at a listed host',
    { base_url: 'https://api.groq.com/openai/v1', model: 'openai/gpt-oss-120b' },
    { input: 1e6, output: 0 },
    0.15,
  ],
  ['a model on Ollama', { provider: 'ollama', model: 'deepseek-r1' }, CACHED, 0],
  ["a model in Ollama's cloud", { provider: 'ollama', model: 'gpt-oss:120b-cloud' }, CACHED, null],
  [
    'an own price for the cache',
    { ...LOCAL, price: { input: 1, output: 10, cached_input: 0.1 } },
    CACHED,
    0.003,
  ],
  ['an own price, with no discount known', { ...LOCAL, price: { input: 1, output: 10 } }, CACHED, 0.0201],
  [
    "an own price, at the model's listed discount",
    { ...CLAUDE, price: { input: 1, output: 10, call: 1 } },
    CACHED,
    1.003,
  ],
  [
    'a server whose input leaves out the cache',
    { ...LOCAL, price: { input: 1, output: 10, cached_input: 0.1 } },
    { ...CACHED, input: 1000 },
    0.003,
  ],
])('%s', (_, entry, tokens, costUsd) => {
  expect(modelFor(entry).pricing.costOf({ tokens })).toBe(costUsd);
});

test("an own price comes before the provider's charge, and that before the table", () => {
  const report = { tokens: CACHED, costUsd: 0.42 };
  expect(modelFor(CLAUDE).pricing.costOf(report)).toBe(0.42);
  expect(modelFor({ ...CLAUDE, price: { call: 1 } }).pricing.costOf(report)).toBe(1);
});

test('the model and the service tier that answered are the ones priced', () => {
  const { pricing } = modelFor({ provider: 'openai', model: 'gpt-6-sol' });
  const tokens = { input: 100_000, output: 0 };
  expect(pricing.costOf({ tokens })).toBe(0.2);
  expect(pricing.costOf({ tokens, serviceTier: 'flex' })).toBe(0.1);
  expect(pricing.costOf({ tokens, model: 'gpt-6-luna' })).toBe(0.01);
});

test.each([
  [
    { kind: 'api', ...CLAUDE },
    { input: 0.1, output: 0.5, cached_input: 0.01, cache_write: 0.125 },
  ],
  [
    { kind: 'cli', cli: 'codex', model: 'gpt-6-sol' },
    { input: 2, output: 10 },
  ],
  [
    { kind: 'cli', cli: 'codex' },
    { input: 2, output: 10, cached_input: 0.1, cache_write: 2.5 },
  ],
])('%j is on the roster with a price', (entry, price) => {
  expect(agentOf(entry)).toMatchObject({ has_price: true, price });
});

test.each(Object.keys(NEWER_THAN_TABLE))('%s is still missing from the table', (model) => {
  expect(calcPrice({}, model, { providerId: 'anthropic' })).toBeNull();
});

test.each([...PRICED_AS.keys()])('%s is still missing from the table', (model) => {
  expect(calcPrice({}, model, { providerId: 'openai' })).toBeNull();
});

test.each(CLI_NAMES)('the default model of %s has a price', (cli) => {
  expect(agentOf({ kind: 'cli', cli })).toMatchObject({ has_price: true });
});

test('any counts have a cost, and more output never costs less', () => {
  const count = fc.nat(2_000_000);
  const tokens = fc.record({ input: count, output: count, cached_input: count, cache_write: count });
  const models = [
    CLAUDE,
    { provider: 'google', model: 'gemini-3.1-pro-preview' },
    { ...LOCAL, price: { input: 1, output: 2 } },
  ];
  fc.assert(
    fc.property(
      fc.constantFrom(...models.map(modelFor)),
      tokens,
      count,
      ({ pricing }, used, cacheWrite1h) => {
        const more = { ...used, output: used.output + 1000 };
        expect(pricing.costOf({ tokens: more, cacheWrite1h })).toBeGreaterThan(
          pricing.costOf({ tokens: used, cacheWrite1h })!,
        );
      },
    ),
    { seed: 13 },
  );
});
