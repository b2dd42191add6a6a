import { describe, expect, test } from 'vitest';
import { MAX_REPLY_BYTES } from '#contracts';
import { type Answer, MOCK_TOKENS } from '#harness/model-api';
import { parseAgentsFile } from '../../catalog/agents-file.ts';
import { definedAgents } from '../../catalog/defined-agent.ts';
import { MAX_RESPONSE_BYTES } from '../../models/transport.ts';
import { agentOf, ask, KEY, mockApi } from '../../testing/agents.ts';

const COST_USD = (MOCK_TOKENS.input * 3 + MOCK_TOKENS.output * 15) / 1e6;

function agentAt(url: string, provider: string, more = {}) {
  const price = { input: 3, output: 15 };
  return agentOf({ kind: 'api', provider, model: 'm', base_url: url, api_key_env: 'SESAME', price, ...more });
}

async function call(provider: string, answer: Answer, more = {}) {
  const api = await mockApi(() => answer);
  return { ...(await ask(agentAt(api.url, provider, more))), calls: api.calls };
}

const failure = (status: number, message = 'No.', headers = {}) => ({ status, message, headers });

describe.each(['anthropic', 'openai', 'google', 'openai-compatible', 'deepseek'])('%s', (provider) => {
  test('a move, with its cost, the model that answered, and its reasoning apart', async () => {
    const answer = { text: '4', reasoning: 'I choose column 2.', model: 'm-0613' };
    const { attempt, reading, calls } = await call(provider, answer);
    expect(reading).toEqual({ column: 4 });
    expect(attempt).toMatchObject({ reply: '4', model: 'm-0613', tokens: MOCK_TOKENS, cost_usd: COST_USD });
    expect(attempt.reasoning).toBe('I choose column 2.');
    expect(attempt.stderr ?? '').not.toContain('I choose');
    expect(calls).toMatchObject([{ model: 'm', tools: [] }]);
    expect(JSON.stringify(calls[0]?.headers)).toContain(KEY);
  });

  test('a reply cut off at the token limit is paid for, and is no move', async () => {
    expect(await call(provider, { text: '4', isCutOff: true })).toMatchObject({
      reading: { fault: { kind: 'invalid_reply', message: expect.stringContaining('token limit') } },
      attempt: { reply: '4', tokens: MOCK_TOKENS, cost_usd: COST_USD },
    });
  });

  test.each<[Answer, string, string, number | null]>([
    [failure(429), 'provider_unavailable', 'HTTP 429', 0],
    [failure(529), 'provider_unavailable', 'HTTP 529', 0],
    ['disconnect', 'provider_unavailable', 'broke off', null],
    [{ raw: '{"choices": [' }, 'provider_unavailable', 'malformed', null],
    [{ raw: '{}' }, 'provider_unavailable', 'malformed', null],
    [
      { raw: '{"error": {"message": "Busy", "type": "a", "code": "b"}}' },
      'provider_unavailable',
      'failed',
      null,
    ],
    [failure(401, `Incorrect key ${KEY}`), 'provider_refused', 'Check the key in SESAME', 0],
    [failure(404), 'provider_refused', 'Check "model"', 0],
    [failure(422), 'provider_refused', 'HTTP 422', 0],
    [{ ...failure(429), code: 'insufficient_quota' }, 'provider_refused', 'Add credit', 0],
  ])('%j is %s, after one call', async (answer, kind, words, cost_usd) => {
    const { attempt, reading, calls } = await call(provider, answer);
    expect(reading).toEqual({ fault: { kind, message: expect.stringContaining(words) } });
    expect(attempt).toMatchObject({ cost_usd, stderr: expect.any(String) });
    expect(JSON.stringify(attempt)).not.toContain(KEY);
    expect(calls).toHaveLength(1);
  });

  test('the key does not follow a redirect', async () => {
    const elsewhere = await mockApi(() => ({ text: '4' }));
    const { reading } = await call(provider, failure(307, '', { location: `${elsewhere.url}/v1/messages` }));
    expect(reading).toMatchObject({ fault: { kind: 'provider_refused' } });
    expect(elsewhere.calls).toEqual([]);
  });

  test('silence is a timeout, of unknown cost', async () => {
    expect(await call(provider, 'hang', { timeout_ms: 500 })).toMatchObject({
      reading: { fault: { kind: 'timeout' } },
      attempt: { cost_usd: null },
    });
  });
});

test.each([
  [
    { provider: 'anthropic', model: 'claude-sonnet-4-5', reasoning_effort: 'low', max_tokens: 5000 },
    { thinking: { type: 'enabled', budget_tokens: 2048 }, max_tokens: 5000 },
  ],
  [
    { provider: 'anthropic', model: 'claude-opus-4-6', reasoning_effort: 'high', max_tokens: 5000 },
    { thinking: { type: 'adaptive' }, output_config: { effort: 'high' }, max_tokens: 5000 },
  ],
  [{ provider: 'anthropic', temperature: 0 }, { temperature: 0 }],
  [
    { provider: 'openai', reasoning_effort: 'low', max_tokens: 50 },
    { reasoning: { effort: 'low' }, max_output_tokens: 50, store: false },
  ],
  [
    { provider: 'google', model: 'gemini-2.5-pro', reasoning_effort: 'low', temperature: 0.5 },
    { generationConfig: { thinkingConfig: { thinkingBudget: 2048 }, temperature: 0.5 } },
  ],
  [
    { provider: 'google', model: 'gemini-3-pro', reasoning_effort: 'max', max_tokens: 50 },
    { generationConfig: { thinkingConfig: { thinkingLevel: 'high' }, maxOutputTokens: 50 } },
  ],
  [
    { provider: 'openai-compatible', reasoning_effort: 'low', max_tokens: 50, temperature: 0 },
    { reasoning_effort: 'low', max_tokens: 50, temperature: 0 },
  ],
])('%j is sent in its own words', async (settings, sent) => {
  const { calls } = await call(settings.provider, { text: '4' }, settings);
  expect(JSON.parse(calls[0]!.body)).toMatchObject(sent);
});

test('a setting that the SDK drops is noted', async () => {
  const { attempt } = await call('openai', { text: '4' }, { model: 'o3', temperature: 0 });
  expect(attempt.stderr).toContain('Warning about temperature');
});

test.each([
  [failure(429, '', { 'retry-after': '7' }), 7000],
  [failure(503, '', { 'retry-after': '7', 'retry-after-ms': '6500' }), 6500],
  [
    failure(429, '', {
      'retry-after': 'Thu, 01 Jan 2026 00:00:30 GMT',
      date: 'Thu, 01 Jan 2026 00:00:00 GMT',
    }),
    30_000,
  ],
  [failure(429, 'You exceeded your current quota.', { 'retry-after': '2' }), 2000],
  [failure(429, '', { 'retry-after': 'soon' }), undefined],
])('%j asks for a wait of %s ms', async (answer, retry_after_ms) => {
  expect((await call('openai', answer)).reading).toEqual({
    fault: { kind: 'provider_unavailable', message: expect.any(String), retry_after_ms },
  });
});

test('a server that is down has nothing to bill', async () => {
  const api = await mockApi(() => 'hang');
  await api.stop();
  expect(await ask(agentAt(api.url, 'openai'))).toMatchObject({
    reading: {
      fault: { kind: 'provider_unavailable', message: expect.stringContaining('cannot be reached') },
    },
    attempt: { cost_usd: 0 },
  });
});

test('a response and a reply are bounded', async () => {
  const flood = await call('openai', { raw: ' '.repeat(MAX_RESPONSE_BYTES + 1) });
  expect(flood.attempt.stderr).toContain('larger than');
  expect(flood.reading).toMatchObject({ fault: { kind: 'provider_refused' } });
  const { reading, attempt } = await call('openai', { text: '4'.repeat(MAX_REPLY_BYTES + 1) });
  expect(reading).toMatchObject({ fault: { kind: 'provider_refused' } });
  expect(attempt.reply).toHaveLength(MAX_REPLY_BYTES);
});

test.each([
  [undefined, {}, null],
  [{}, {}, null],
  [{ prompt_tokens: 10, completion_tokens: 1, total_tokens: 110 }, {}, 0.00153],
  [{ cost: 0.5 }, { price: null }, 0.5],
  [{ cost: 0.5 }, { price: { call: 0.25 } }, 0.25],
  [{ prompt_tokens: 10, completion_tokens: 1 }, { price: null }, null],
  [undefined, { price: { input: 0, output: 0 } }, 0],
])('a usage of %j with %j costs %s', async (usage, more, cost) => {
  const raw = JSON.stringify({ choices: [{ message: { content: '4' }, finish_reason: 'stop' }], usage });
  expect((await call('openai-compatible', { raw }, more)).attempt.cost_usd).toBe(cost);
});

test("a URL's credentials and query are sent, and never published", async () => {
  const api = await mockApi(() => ({ text: '4' }));
  const base_url = `${api.url.replace('//', '//me:p%40ssword@')}/v1/?code=letmein-0123`;
  const agent = agentOf({ kind: 'api', provider: 'openai-compatible', model: 'm', base_url });
  await ask(agent);
  expect(api.calls).toMatchObject([
    {
      url: '/v1/chat/completions?code=letmein-0123',
      headers: { authorization: `Basic ${btoa('me:p@ssword')}` },
    },
  ]);
  expect((await agent.identify()).configuration.base_url).toBe(`${api.url}/v1`);
});

test('system, seed, top_p, headers and extra_body are sent, and only a secret header stays unpublished', async () => {
  const api = await mockApi(() => ({ text: `4 ${KEY}` }));
  const source = `agents:
  mine:
    kind: api
    provider: openai-compatible
    base_url: ${api.url}
    model: m
    system: Play well.
    seed: 7
    top_p: 0.5
    headers: { X-Team: arena, api-key: "\${SESAME}" }
    extra_body: { top_k: 20, user: "20", chat_template_kwargs: { enable_thinking: false }, stop: [END] }`;
  const [agent] = definedAgents(parseAgentsFile(source, 'agora.yaml').agents, '.', { SESAME: KEY });
  const { attempt } = await ask(agent!);
  expect(api.calls[0]?.headers).toMatchObject({ 'x-team': 'arena', 'api-key': KEY });
  expect(JSON.parse(api.calls[0]!.body)).toMatchObject({
    messages: [{ role: 'system', content: 'Play well.' }, { role: 'user' }],
    seed: 7,
    top_p: 0.5,
    top_k: 20,
    user: '20',
    chat_template_kwargs: { enable_thinking: false },
    stop: ['END'],
  });
  expect(JSON.stringify([attempt, await agent!.identify()])).not.toContain(KEY);
});

test('extra_body is merged into what the adapter wrote, and cannot give a player tools', async () => {
  const extra_body = { generationConfig: { topK: 5 } };
  const { calls } = await call('google', { text: '4' }, { temperature: 0.5, extra_body });
  expect(JSON.parse(calls[0]!.body).generationConfig).toMatchObject({ topK: 5, temperature: 0.5 });
  expect(() => agentAt('http://127.0.0.1', 'openai', { extra_body: { tools: [] } })).toThrow(
    'extra_body.tools: is set by Agora',
  );
});

test('a header that refers to an unset variable keeps the agent from playing', async () => {
  const agent = agentAt('http://127.0.0.1', 'openai', { headers: { 'x-key': `\${NOWHERE}` } });
  expect(await agent.player.diagnose()).toContain('NOWHERE, which is not set');
});

test('an entry keeps its config_id, and only a setting that decides play changes it', async () => {
  const entry = {
    kind: 'api',
    provider: 'openai-compatible',
    base_url: 'https://openrouter.ai/api/v1',
    model: 'm',
    max_tokens: 9,
  };
  const idWith = async (more: object) => (await agentOf({ ...entry, ...more }).identify()).config_id;
  const released = '8d8d142644af';
  for (const more of [{}, { headers: { a: 'b' } }, { context_tokens: 4096 }])
    expect(await idWith(more)).toBe(released);
  for (const more of [{ system: 'a' }, { seed: 0 }, { top_p: 1 }, { extra_body: { a: 1 } }])
    expect(await idWith(more)).not.toBe(released);
});
