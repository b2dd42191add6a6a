/** Servers' habits, as their documents and bug reports describe them. infra/dev/e2e runs the real local servers. */
import type { ModelMessage } from 'ai';
import { describe, expect, test, vi } from 'vitest';
import type { Answer, ModelCall } from '#harness/model-api';
import { mockApi, modelFor } from '../testing/agents.ts';
import type { Model } from './model.ts';
import { toolCallsOf } from './tool-calls.ts';

const TOOLS = [{ name: 'look', description: 'Looks.', inputSchema: { type: 'object', properties: {} } }];
const CALL = { id: 'call12345', type: 'function', function: { name: 'look', arguments: '{}' } };
const USAGE = { prompt_tokens: 1000, completion_tokens: 20, total_tokens: 1020 };
const PRICE = { input: 1, output: 10 };
const GO: ModelMessage = { role: 'user', content: 'Go.' };
const { signal } = new AbortController();

function completion(message: object, more: { finish_reason?: string; usage?: object } = {}): Answer {
  const { finish_reason = 'stop', usage = USAGE } = more;
  const choices = [{ index: 0, finish_reason, message: { role: 'assistant', content: null, ...message } }];
  return { body: { id: 'c', object: 'chat.completion', model: 'm', choices, usage } };
}

const rejection = (message: string, status = 400): Answer => ({ status, message });
const messagesIn = ({ body }: ModelCall): Record<string, unknown>[] => JSON.parse(body).messages;
const assistantIn = (call: ModelCall) => messagesIn(call).find(({ role }) => role === 'assistant');

async function callOnce(answer: Answer, entry = {}, content = 'Go.', documents = {}) {
  const api = await mockApi(() => answer, documents);
  const model = modelFor({ base_url: `${api.url}/v1`, price: PRICE, ...entry });
  return {
    ...(await model.call({ messages: [{ role: 'user', content }], tools: TOOLS, signal })),
    calls: api.calls,
  };
}

/** A tool call, and then its result with mail behind it. The reply passes through JSON, as a transcript does. */
async function toolLoop(model: Model) {
  const { message } = await model.call({ messages: [GO], tools: TOOLS, signal });
  const [{ toolCallId = '' } = {}] = toolCallsOf(message);
  const result = {
    type: 'tool-result',
    toolCallId,
    toolName: 'look',
    output: { type: 'text', value: 'Seen.' },
  };
  const messages = [GO, message, { role: 'tool', content: [result] }, { role: 'user', content: 'Mail.' }];
  return model.call({ messages: JSON.parse(JSON.stringify(messages)), tools: TOOLS, signal });
}

describe('reasoning goes back in a tool loop', () => {
  const details = [{ type: 'reasoning.encrypted', data: 'sealed', id: 'r1', format: 'google-gemini-v1' }];
  const signed = { ...CALL, extra_content: { google: { thought_signature: 'signed' } } };

  test.each([
    ["OpenRouter's details", ['openai-compatible', 'openrouter'], { reasoning_details: details }],
    ["Gemini's signature", ['openai-compatible'], { tool_calls: [signed] }],
    ["DeepSeek's empty field", ['openai-compatible', 'deepseek'], { reasoning_content: '' }],
    ["Groq's and Cerebras's field", ['openai-compatible', 'groq'], { reasoning: 'Hm.' }],
  ])('as %s came', async (_, providers, fields) => {
    for (const provider of providers) {
      const api = await mockApi(() => completion({ tool_calls: [CALL], ...fields }));
      await toolLoop(modelFor({ provider, model: 'deepseek-flash', base_url: api.url }));
      const { role: _role, content: _content, ...sentBack } = assistantIn(api.calls[1]!)!;
      expect(sentBack).toEqual({ tool_calls: [CALL], ...fields });
    }
  });

  test("in Mistral's chunks, with no user's message straight after a result", async () => {
    const content = [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] }];
    const api = await mockApi(() => completion({ content, tool_calls: [CALL] }));
    await toolLoop(modelFor({ provider: 'mistral', base_url: api.url }));
    expect(assistantIn(api.calls[1]!)).toMatchObject({ content });
    expect(messagesIn(api.calls[1]!).map(({ role }) => role)).toEqual([
      'user',
      'assistant',
      'tool',
      'assistant',
      'user',
    ]);
  });
});

test.each([
  ['https://openrouter.ai/api/v1', 'openrouter'],
  ['https://api.deepseek.com/v1', 'deepseek'],
  ['https://api.groq.com/openai/v1', 'groq'],
  ['https://api.mistral.ai/v1', 'mistral'],
])("an openai-compatible entry at %s gets that vendor's adapter, and no probe", async (base_url, adapter) => {
  const model = modelFor({ base_url });
  const body = JSON.stringify((completion({ content: '3' }) as { body: object }).body);
  const send = vi
    .spyOn(model.transport, 'send')
    .mockResolvedValue({ status: 200, headers: new Headers(), body });
  expect(await model.call({ messages: [GO], signal })).toMatchObject({ text: '3', failure: undefined });
  expect(send.mock.calls.map(([{ url }]) => url)).toEqual([`${base_url}/chat/completions`]);
  expect(model.adapter).toBe(adapter);
});

describe('a request that a server rejects for its form is mended, and stays so', () => {
  const afterTool = (call: ModelCall) =>
    messagesIn(call).some(({ role }, index, all) => role === 'user' && all[index - 1]?.role === 'tool');

  test.each<[string, (call: ModelCall) => unknown, Answer, object]>([
    [
      'max_tokens',
      ({ body }) => !body.includes('"max_completion_tokens":4000') || body.includes('"max_tokens"'),
      rejection('Use max_completion_tokens in place of max_tokens.'),
      {},
    ],
    ['a user after a tool', afterTool, rejection("Unexpected role 'user' after role 'tool'"), {}],
    ["a template's order", afterTool, rejection('Conversation roles must alternate', 500), {}],
    [
      'reasoning that it sent',
      (call) => assistantIn(call)?.reasoning_content,
      rejection("property 'reasoning_content' is unsupported"),
      { reasoning_content: 'Hm.' },
    ],
    [
      'reasoning that it never sent',
      (call) => assistantIn(call) && assistantIn(call)?.reasoning_content !== '',
      rejection('The `reasoning_content` in the thinking mode must be passed back'),
      {},
    ],
  ])('%s', async (_, isWrong, error, fields) => {
    const api = await mockApi((call) =>
      isWrong(call) ? error : completion({ tool_calls: [CALL], ...fields }),
    );
    const model = modelFor({ base_url: api.url, max_tokens: 4000, price: PRICE });
    for (const _round of [1, 2])
      expect(await toolLoop(model)).toMatchObject({ failure: undefined, usage: { costUsd: 0.0012 } });
    expect(api.calls).toHaveLength(5);
  });

  test("Claude's thinking, bound to another system prompt", async () => {
    const bound = rejection('messages.1.content.0: The block is bound to a different conversation');
    const api = await mockApi(({ body }) =>
      body.includes('"prefix_mismatch_behavior":"drop_block"') ? { text: 'On.' } : bound,
    );
    const model = modelFor({
      provider: 'anthropic',
      base_url: api.url,
      headers: { 'anthropic-beta': 'mine' },
    });
    expect(await model.call({ messages: [GO], tools: TOOLS, signal })).toMatchObject({ text: 'On.' });
    expect(api.calls[1]?.headers['anthropic-beta']).toMatch(/thinking-binding.*mine/);
  });

  test('a change that did not help is not kept', async () => {
    const api = await mockApi(() => rejection('max_completion_tokens is too large'));
    const model = modelFor({ base_url: api.url, max_tokens: 4000 });
    expect((await model.call({ messages: [GO], signal })).failure?.message).toContain('"max_tokens"');
    expect([...model.workarounds]).toEqual([]);
  });
});

test.each<[string, Answer, string, number | undefined]>([
  ['an error behind a 200', { body: { error: { code: 429, message: 'Slow down' } } }, 'limiting requests', 0],
  ['no credit behind a 200', { body: { error: { code: 402, message: 'No.' } } }, 'Add credit', 0],
  [
    'a failure in mid-reply',
    {
      body: { choices: [{ message: { content: '3' }, error: { code: 502, message: 'Lost' } }], usage: USAGE },
    },
    'failed',
    0.0012,
  ],
  ['the same, with no usage', { body: { error: { code: 502, message: 'Lost' } } }, 'failed', undefined],
  [
    'a bad key behind a 200 that names no status',
    { body: { error: { code: 'invalid_api_key', message: 'No.' } } },
    'no valid key',
    0,
  ],
  [
    "a wrong path behind LM Studio's 200",
    { body: { error: 'Unexpected endpoint or method. (POST /chat/completions)' } },
    '"base_url"',
    0,
  ],
  [
    "no credit behind MiniMax's 200",
    { body: { choices: null, base_resp: { status_code: 1008, status_msg: 'insufficient balance' } } },
    'Add credit',
    0,
  ],
  ['an error that reports usage', { status: 500, body: { usage: USAGE } }, 'failed', 0.0012],
  ['a response that fits no schema', { body: { choices: 'none', usage: USAGE } }, 'malformed', 0.0012],
  [
    'a response with nothing in it',
    completion({ content: '' }, { usage: { prompt_tokens: 1000, completion_tokens: 0 } }),
    'empty',
    0.001,
  ],
  [
    'a safety block',
    completion({ content: '3' }, { finish_reason: 'content_filter' }),
    'safety filter',
    0.0012,
  ],
  ['a refusal', completion({ refusal: 'I cannot.' }), 'refused to answer', 0.0012],
  ['a server that gave up', completion({ content: '3' }, { finish_reason: 'abort' }), 'broke off', 0.0012],
  [
    'a tool call that was cut off',
    completion({ tool_calls: [CALL] }, { finish_reason: 'length' }),
    'token limit',
    0.0012,
  ],
])('%s is named, and costs what was reported', async (_, answer, words, costUsd) => {
  const { failure, usage, calls } = await callOnce(answer);
  expect(failure?.message).toContain(words);
  expect(usage.costUsd).toBe(costUsd);
  expect(calls).toHaveLength(1);
});

test.each([
  ['recitation', undefined, 'refused'],
  ['SAFETY', undefined, 'refused'],
  ['refusal', undefined, 'refused'],
  ['malformed_function_call', undefined, 'bad_generation'],
  ['function_call_filter: MALFORMED_FUNCTION_CALL', undefined, 'bad_generation'],
  ['OTHER', undefined, 'outage'],
  ['stop', 'MALFORMED_FUNCTION_CALL', 'bad_generation'],
  ['stop', 'PROHIBITED_CONTENT', 'refused'],
  ['length', 'model_context_window_exceeded', 'too_large'],
  ['stop', 'end_turn', undefined],
])('a finish reason of %s, which was %s before the gateway, is %s', async (finish_reason, native, kind) => {
  const message = { role: 'assistant', content: '3' };
  const choices = [{ index: 0, finish_reason, native_finish_reason: native, message }];
  for (const provider of ['openai-compatible', 'openrouter'])
    expect((await callOnce({ body: { choices, usage: USAGE } }, { provider })).failure?.kind).toBe(kind);
});

test.each([
  { reasoning_content: '', reasoning: 'Hm.' },
  {
    reasoning_details: [
      { type: 'reasoning.text', text: 'Hm.' },
      { type: 'reasoning.encrypted', data: 'x' },
    ],
  },
  { reasoning_details: [{ type: 'reasoning.summary', summary: 'Hm.' }] },
  { reasoning: 'Hm.', reasoning_details: [{ type: 'reasoning.text', text: 'Hm.' }] },
  { thinking_blocks: [{ type: 'thinking', thinking: 'Hm.' }] },
  {
    content: [
      { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Hm.' }] },
      { type: 'text', text: '3' },
    ],
  },
  {
    content: [
      { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
      { type: 'text', text: '3' },
    ],
  },
])('the reasoning in %j is kept, once', async (fields) => {
  expect(await callOnce(completion({ content: '3', ...fields }))).toMatchObject({
    text: '3',
    reasoning: 'Hm.',
  });
});

test('a paid answer is not lost to fields that nobody reads', async () => {
  const choices = [{ finish_reason: 'stop', message: { role: 'model', content: '3' } }];
  const body = { id: 5, created: '2027-01-02', choices, usage: USAGE };
  expect(await callOnce({ body })).toMatchObject({ text: '3', failure: undefined });
});

test.each([
  '{"name": "look", "arguments": {}}',
  '{"type": "function", "name": "look", "parameters": {}}',
  '<function name="look"></function>',
  ' to=look<|channel|>analysis <|constrain|>xml<|message|>',
  'Sure.\n<tool_call>\n{"name": "look", "arguments": {}}\n</tool_call>',
  '<tool_call>look<arg_key>a</arg_key></tool_call>',
  '<function=look></function>',
  '[TOOL_CALLS]look[ARGS]{}',
  '<｜tool▁call▁begin｜>look<｜tool▁sep｜>{}',
  'assistantcommentary to=functions.look json{}',
  '[look(at="this")]',
])('%j is a tool call as text', async (content) => {
  expect((await callOnce(completion({ content }))).failure?.kind).toBe('tool_call_as_text');
});

test.each(['I will call look(), as before.', '{"name": "Ada"}'])('%j is not', async (content) => {
  expect((await callOnce(completion({ content }))).failure).toBeUndefined();
});

test.each([
  [{ at: 'this' }, { at: 'this' }],
  [undefined, {}],
  [null, {}],
])('arguments of %j are %j', async (given, input) => {
  const { message } = await callOnce(
    completion({ tool_calls: [{ function: { name: 'look', arguments: given } }] }),
  );
  expect(toolCallsOf(message)).toMatchObject([{ toolName: 'look', input }]);
});

describe('a prompt that was cut never counts', () => {
  const LONG = 'word '.repeat(5000);
  const counting = (prompt_tokens: number, finish_reason = 'stop') =>
    completion({ content: '3' }, { finish_reason, usage: { prompt_tokens, completion_tokens: 1 } });

  test.each([
    ['llama.cpp', { '/props': { default_generation_settings: { n_ctx: 3000 } } }, {}, '--ctx-size'],
    ['vLLM', { '/v1/models': { data: [{ id: 'm', max_model_len: 3000 }] } }, {}, '--max-model-len'],
    ['LM Studio', { '/api/v0/models/m': { loaded_context_length: 3000 } }, {}, 'context length'],
    ['the agents file', {}, { context_tokens: 3000 }, '"context_tokens" is 3000'],
  ])('in a context whose size is known from %s', async (_, documents, entry, remedy) => {
    for (const answer of [counting(2999, 'length'), counting(1500)])
      expect((await callOnce(answer, entry, LONG, documents)).failure).toEqual({
        kind: 'too_large',
        message: expect.stringContaining(remedy),
      });
    expect(await callOnce(counting(1500), entry, 'Go.', documents)).toMatchObject({
      failure: undefined,
      calls: { length: 1 },
    });
  });

  test.each([4096, 2051])(
    'by a server that says nothing, and counts %i tokens for a longer prompt too',
    async (tokens) => {
      const { failure, usage } = await callOnce(counting(tokens), {}, LONG);
      expect(failure?.message).toContain(`cut the prompt to ${tokens} tokens`);
      expect(usage.tokens).toEqual({ input: 2 * tokens, output: 2 });
    },
  );

  test('by a server whose context is smaller than the agents file says', async () => {
    const { failure } = await callOnce(counting(4096), { context_tokens: 32_768 }, LONG);
    expect(failure?.message).toMatch(/cut the prompt to 4096 tokens.*server/);
  });

  test('a prompt that happens to have 4,096 tokens does', async () => {
    const api = await mockApi((_, index) => counting(4096 + index * 11));
    const result = await modelFor({ base_url: api.url }).call({
      messages: [{ role: 'user', content: LONG }],
      signal,
    });
    expect(result).toMatchObject({ text: '3', failure: undefined });
    expect(JSON.parse(api.calls[1]!.body).max_tokens).toBe(16);
  });
});
