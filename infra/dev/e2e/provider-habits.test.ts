/** What providers have been reported to do, and how a match or a mission then ends. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Arena } from '#harness/arena';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { Mission } from '#harness/missions';
import { type Answer, type ModelApi, type ModelCall, startModelApi } from '#harness/model-api';

const USAGE = { prompt_tokens: 1000, completion_tokens: 20, total_tokens: 1020 };
const CALL_USD = 0.0012;

function completion(message: object, finish_reason = 'stop', usage: object = USAGE): Answer {
  const choices = [{ index: 0, finish_reason, message: { role: 'assistant', content: null, ...message } }];
  return { body: { id: 'c', model: 'stand-in', choices, usage } };
}

function calling(name: string, input: unknown, usage?: object): Answer {
  return completion(
    { tool_calls: [{ id: 'c1', type: 'function', function: { name, arguments: input } }] },
    'tool_calls',
    usage,
  );
}

const COMPLETE = calling('completeMission', '{"result":"Done."}');
const rejection = (status: number, error: object): Answer => ({ status, body: { error } });

let api: ModelApi;
let stack: LightStack;
let arena: Arena;
let answer: (call: ModelCall, index: number) => Answer;

function serve(script: typeof answer): void {
  api.calls.length = 0;
  answer = script;
}

async function missionOn(script: typeof answer, limits = {}) {
  serve(script);
  return (await Mission.start(arena, limits)).atRest();
}

beforeAll(async () => {
  api = await startModelApi((call, index) => answer(call, index));
  const model = {
    kind: 'api',
    provider: 'openai-compatible',
    base_url: `${api.url}/v1`,
    model: 'stand-in',
    max_tokens: 4000,
    price: { input: 1, output: 10, cached_input: 0.1 },
  };
  const agents = JSON.stringify({ agents: { model }, squad: { default: { agent: 'model' } } });
  stack = await startLightStack({ agents, without: ['analyst'] });
  arena = new Arena(stack.url);
});
afterAll(() => Promise.all([stack?.stop(), api?.stop()]));

describe('a mission', () => {
  test('runs a tool whose arguments come as an object', async () => {
    const mission = await missionOn(() => calling('completeMission', { result: 'Done.' }));
    expect(mission).toMatchObject({ status: 'completed', result: 'Done.', spentUsd: CALL_USD, lostCalls: 0 });
  });

  test('pays a tenth for cached input', async () => {
    const usage = {
      prompt_tokens: 20_000,
      completion_tokens: 10,
      prompt_tokens_details: { cached_tokens: 19_000 },
    };
    const mission = await missionOn(() => calling('listTasks', '{}', usage), { maxBudgetUsd: 0.03 });
    expect(mission).toMatchObject({ pause: { reason: 'maxBudgetUsd' }, modelCalls: 10, spentUsd: 0.03 });
  });

  test('is held to its budget by responses that cannot be used', async () => {
    const mission = await missionOn(() => ({ body: { choices: 7, usage: USAGE } }), { maxBudgetUsd: 0.001 });
    expect(mission).toMatchObject({ pause: { reason: 'maxBudgetUsd' }, spentUsd: CALL_USD, lostCalls: 0 });
    expect(api.calls).toHaveLength(1);
  });

  test("wakes on a server that takes no user's message after a tool's", async () => {
    const order = rejection(400, {
      message: 'A user turn may not come straight after a tool result.',
      type: 'invalid_request_message_order',
    });
    const mission = await missionOn(({ body }, index) => {
      const roles = JSON.parse(body).messages.map(({ role }: { role: string }) => role);
      if (index === 0) return calling('waitForMail', '{"timeoutSeconds":1}');
      return roles.join().includes('tool,user') ? order : COMPLETE;
    });
    expect(mission).toMatchObject({ status: 'completed', modelCalls: 2 });
  });

  test.each<[string, Answer]>([
    [
      'a tool call that the server could not parse',
      rejection(400, { message: 'Failed to call a function.', code: 'tool_use_failed' }),
    ],
    ['a 400 with no cause', rejection(400, { message: 'Provider returned error' })],
    [
      'a 402 that says when to come back',
      { status: 402, message: 'In flight', headers: { 'retry-after': '1' } },
    ],
    ['a reply that was cut off', completion({ content: 'Let me' }, 'length')],
    [
      'signed reasoning that the server no longer takes',
      rejection(400, { message: 'messages.1.content.0: Invalid `signature` in `thinking` block' }),
    ],
  ])('goes on after %s', async (_, trouble) => {
    const mission = await missionOn(
      (_call, index) => [calling('listTasks', '{}'), trouble][index] ?? COMPLETE,
    );
    expect(mission).toMatchObject({ status: 'completed', lostCalls: 0 });
    expect(api.calls).toHaveLength(3);
  });

  test.each<[string, Answer, string, number]>([
    [
      'tool calls as text',
      completion({ content: '{"name":"completeMission","arguments":{"result":"Done."}}' }),
      'returns tool calls as text',
      2,
    ],
    [
      "a request over the plan's token rate",
      rejection(413, {
        message: 'This request needs 9000 tokens, and the plan allows 6000 tokens per minute.',
        type: 'tokens',
        code: 'rate_limit_exceeded',
      }),
      "model. The model provider says that this one request is over the plan's token rate",
      1,
    ],
    ['a refusal', completion({ refusal: 'I cannot help with that.' }), 'refused to answer', 1],
    ['a safety block', completion({}, 'content_filter'), 'safety filter', 1],
    ['replies that are cut off', completion({ content: 'Let me' }, 'length'), 'Raise "max_tokens"', 2],
  ])('pauses for %s, and names the cause', async (_, trouble, cause, calls) => {
    const { pause } = await missionOn(() => trouble);
    expect(pause).toEqual({ reason: 'provider', detail: expect.stringContaining(cause) });
    expect(api.calls).toHaveLength(calls);
  });
});

describe('a match', () => {
  /** Each side wins with its next move in column 0 or 1, and the model is X. */
  const play = () => arena.play('model', 'random', { opening: [0, 1, 0, 1, 0, 1] });

  test('is played on a server that wants max_completion_tokens', async () => {
    const unsupported = rejection(400, {
      message: 'This model takes max_completion_tokens in place of max_tokens.',
      param: 'max_tokens',
      code: 'unsupported_parameter',
    });
    serve(({ body }) => ('max_tokens' in JSON.parse(body) ? unsupported : completion({ content: '0' })));
    expect(await play()).toMatchObject({ reason: 'connect_four', winner: 'model' });
    expect(JSON.parse(api.calls.at(-1)!.body).max_completion_tokens).toBe(4000);
  });

  test("is not decided by a provider's filter", async () => {
    serve(() => completion({}, 'content_filter'));
    expect(await arena.play('model', 'random')).toMatchObject({
      rated: false,
      detail: expect.stringContaining('safety filter'),
    });
  });
});
