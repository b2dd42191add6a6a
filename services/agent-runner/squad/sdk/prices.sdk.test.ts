import { PassThrough } from 'node:stream';
import { query, type SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { type ScriptedModel, startScriptedModel } from '../../../../infra/cli/demo/scripted-model.ts';
import { NEWER_THAN_TABLE } from '../../models/prices.ts';
import { ALIASES, sdkPricing } from './prices.ts';

const IN_TABLE = [
  ...['fable-5-1', 'fable-5', 'opus-5-5', 'opus-5', 'opus-4-8', 'opus-4-7', 'opus-4-6', 'opus-4-5'],
  ...['sonnet-5-5', 'sonnet-5', 'sonnet-4-6', 'sonnet-4-5', 'haiku-5-5', 'haiku-4-5'],
].map((name) => `claude-${name}`);

const SHORT = {
  input: 1009,
  output: 2003,
  cacheRead: 90_001,
  cacheWrite5m: 3001,
  cacheWrite1h: 5989,
  webSearches: 2,
};
/** One token past the size at which Haiku's price changes. */
const LONG = { ...SHORT, input: SHORT.input + 1 };

type Consumption = typeof SHORT;

let usage: Consumption;
let model: ScriptedModel;
let sdk: ReturnType<typeof query>;
let totalUsd = 0;
const prompts = new PassThrough({ objectMode: true });

beforeAll(async () => {
  model = await startScriptedModel(() => ({ text: 'Done.', usage }));
  const home = scratchFolder('sdk-prices');
  const env = {
    HOME: home,
    CLAUDE_CONFIG_DIR: home,
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_COMPACT: '1',
  };
  sdk = query({
    prompt: prompts,
    options: { env, cwd: home, title: 'prices', tools: [], settingSources: [] },
  });
});

afterAll(async () => {
  sdk.close();
  await model.stop();
});

async function sdkCostOf(used: Consumption): Promise<number> {
  usage = used;
  const message: SDKUserMessage = {
    type: 'user',
    message: { role: 'user', content: 'Go.' },
    parent_tool_use_id: null,
  };
  prompts.write(message);
  for (;;) {
    const { value } = await sdk.next();
    if (!value) throw new Error('The SDK ended.');
    if (value.type !== 'result') continue;
    expect(Object.values(value.modelUsage).map(({ costBasis }) => costBasis)).not.toContain('unknown');
    const before = totalUsd;
    totalUsd = value.total_cost_usd;
    return totalUsd - before;
  }
}

function costOf(
  { input, output, cacheRead, cacheWrite5m, cacheWrite1h, webSearches }: Consumption,
  name: string,
) {
  const cache_write = cacheWrite5m + cacheWrite1h;
  const tokens = { input: input + cacheRead + cache_write, output, cached_input: cacheRead, cache_write };
  return sdkPricing(name, null).costOf({ tokens, cacheWrite1h, webSearches });
}

test.each([...ALIASES.keys(), ...Object.keys(NEWER_THAN_TABLE), ...IN_TABLE])(
  '%s costs what the SDK says',
  async (name) => {
    await sdk.setModel(name);
    for (const used of [SHORT, LONG]) expect(costOf(used, name)).toBeCloseTo(await sdkCostOf(used), 9);
    expect(model.calls.at(-1)?.model).toBe(ALIASES.get(name) ?? name);
  },
);
