import type { ModelMessage } from 'ai';
import { expect, onTestFinished, test } from 'vitest';
import { type Answer, MOCK_TOKENS } from '#harness/model-api';
import { startScriptedModel } from '../../../../infra/cli/demo/scripted-model.ts';
import type { ProviderName } from '../../models/settings.ts';
import { redactor } from '../../process/secrets.ts';
import { KEY, mockApi, modelFor } from '../../testing/agents.ts';
import type { HeldLease } from '../coordinator/lease.ts';
import { squadTools } from '../coordinator/squad-tools.ts';
import { stopFor } from '../driver/stop.ts';
import { askModel } from './ask-model.ts';

const tools = squadTools({ type: 'director' }, {} as HeldLease);

const HISTORY: ModelMessage[] = [
  { role: 'user', content: 'Begin.' },
  {
    role: 'assistant',
    content: [{ type: 'tool-call', toolCallId: 'a', toolName: 'no such', input: '{"cut' }],
  },
  {
    role: 'tool',
    content: [
      {
        type: 'tool-result',
        toolCallId: 'a',
        toolName: 'no_such',
        output: { type: 'error-text', value: 'No.' },
      },
    ],
  },
];

async function ask(provider: ProviderName, url: string, callTimeoutMs = 30_000) {
  const base_url = provider === 'google' ? url : `${url}/v1`;
  const model = modelFor({ provider, base_url, price: { input: 10, output: 100 } });
  const turn = { systemPrompt: 'Lead.', tools, signal: new AbortController().signal };
  const step = await askModel({ model, callTimeoutMs, redact: redactor([KEY]) }, turn, HISTORY);
  return { ...step, end: step.failure ? stopFor(step.failure, step.evidence) : null };
}

test.each([
  'anthropic',
  'openai',
  'google',
  'openrouter',
  'deepseek',
  'groq',
  'mistral',
  'openai-compatible',
] as const)('%s is sent the tools, and no malformed call', async (provider) => {
  const api = await mockApi(() => ({ text: 'Hello' }));
  expect(await ask(provider, api.url)).toMatchObject({
    said: 'Hello',
    end: null,
    usage: { inputTokens: MOCK_TOKENS.input },
  });
  expect(api.calls[0]?.body).toContain('spawnSpecialist');
  expect(api.calls[0]?.body).not.toMatch(/no such|\\"cut/);
});

test("Anthropic's cache is asked for, and priced", async () => {
  const usage = { input: 100, cacheWrite5m: 1000, cacheRead: 10_000, output: 10 };
  const model = await startScriptedModel(() => ({ text: 'Hello', usage }));
  onTestFinished(() => model.stop());
  const costUsd = expect.closeTo(((100 + 1250 + 1000) * 10 + 10 * 100) / 1e6, 9);
  expect(await ask('anthropic', model.url)).toMatchObject({ usage: { inputTokens: 11_100, costUsd } });
  expect(model.calls[0]?.body).toContain('cache_control');
});

test('a server that counts no tokens is charged an estimate', async () => {
  const choices = [{ message: { role: 'assistant', content: 'Hello' }, finish_reason: 'stop' }];
  const api = await mockApi(() => ({ raw: JSON.stringify({ choices }) }));
  const answer = await ask('openai-compatible', api.url);
  expect(answer).toMatchObject({ usage: { inputTokens: Math.ceil((api.calls[0]?.body.length ?? 0) / 4) } });
});

test.each<[Answer, object]>([
  [
    { status: 429, message: 'Slow down', headers: { 'retry-after': '7' } },
    { kind: 'outage', retryAfterMs: 7000 },
  ],
  [{ status: 429, message: 'You exceeded your current quota' }, { kind: 'outage' }],
  [
    { status: 400, message: 'Your credit balance is too low' },
    { kind: 'refused', reason: expect.stringContaining('Add credit') },
  ],
  [{ status: 503, message: 'Loading model' }, { kind: 'outage' }],
  [
    { status: 401, message: `Bad key ${KEY}` },
    { kind: 'refused', reason: expect.stringContaining('Bad key [secret]') },
  ],
  [{ status: 404, message: 'model not found' }, { kind: 'refused' }],
])('%j ends the turn, unbilled', async (answer, end) => {
  const api = await mockApi(() => answer);
  const failure = await ask('openai-compatible', api.url);
  expect(failure).toMatchObject({ end, usage: null });
});

test.each(['hang', 'disconnect'] as const)('a %s is an outage that may have been billed', async (answer) => {
  const api = await mockApi(() => answer);
  expect(await ask('openai-compatible', api.url, 500)).toMatchObject({
    end: { kind: 'outage' },
    usage: 'unknown',
  });
});

test.each([
  [400, 'prompt is too long: 210000 tokens > 200000 maximum'],
  [400, "This model's maximum context length is 8192 tokens."],
  [400, 'Your input exceeds the context window of this model.'],
  [400, 'The input token count (1200000) exceeds the maximum number of tokens allowed'],
  [500, 'the request exceeds the available context size'],
  [413, 'Payload Too Large'],
])('%i "%s" calls for a fresh conversation', async (status, message) => {
  const api = await mockApi(() => ({ status, message }));
  expect(await ask('openai-compatible', api.url)).toMatchObject({
    end: { kind: 'restart', refusal: expect.stringContaining('larger context') },
  });
});

test('reported output counts when the input is reported as 0, which is then estimated', async () => {
  const choices = [{ message: { role: 'assistant', content: 'Hello' }, finish_reason: 'stop' }];
  const api = await mockApi(() => ({
    body: { choices, usage: { prompt_tokens: 0, completion_tokens: 10_000 } },
  }));
  const { usage } = await ask('openai-compatible', api.url);
  const inputTokens = Math.ceil(api.calls[0]!.body.length / 4);
  expect(usage).toMatchObject({
    inputTokens,
    outputTokens: 10_000,
    costUsd: 1,
  });
});
