import { describe, expect, test } from 'vitest';
import { FORFEITS, MAX_REPLY_BYTES } from '#contracts';
import { agentOf, ask, KEY, mockApi } from '../testing/agents.ts';
import { CARD_PATH, said, startScriptedAgent, task } from './players/a2a/testing/scripted-agent.ts';
import { ONLY_REASONING, TOO_LONG } from './players/faults.ts';
import { READER_VERSION } from './reply/read-reply.ts';

const THOUGHT = "I'll play column 2. The middle has more lines though.";

async function askModel(message: object, finish_reason = 'stop', moreUsage = {}) {
  const choices = [{ index: 0, finish_reason, message: { role: 'assistant', ...message } }];
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120, ...moreUsage };
  const api = await mockApi(() => ({ raw: JSON.stringify({ id: 'c1', model: 'm', choices, usage }) }));
  const entry = {
    provider: 'openai-compatible',
    model: 'm',
    base_url: `${api.url}/v1`,
    api_key_env: 'SESAME',
  };
  return ask(agentOf({ kind: 'api', ...entry }));
}

const askProgram = (script: string, more = {}) =>
  ask(agentOf({ kind: 'command', command: [process.execPath, '-e', script], ...more }));

describe('a model', () => {
  test.each([
    ['We need one digit. The middle is strongest.', '3'],
    ["We need a digit. I'll play column 2. That leaves the middle open, which is bad.", '3.'],
  ])("whose server dropped gpt-oss's tokens plays what follows %j", async (reasoning, reply) => {
    expect(await askModel({ content: `analysis${reasoning}assistantfinal${reply}` })).toMatchObject({
      reading: { column: 3 },
      attempt: { reply, reasoning, reader_version: READER_VERSION },
    });
  });

  test.each(['', null, '\n'])(
    'whose answer is all in the reasoning field, beside %j, is not blamed',
    async (content) => {
      const reasoning = 'The middle gives the most lines.\n\nFinal answer: 3';
      expect(await askModel({ content, reasoning_content: reasoning })).toMatchObject({
        reading: { fault: ONLY_REASONING },
        attempt: { reasoning, tokens: { input: 100, output: 20 } },
      });
      expect(FORFEITS[ONLY_REASONING.kind].rated).toBe(false);
    },
  );

  test('whose server hides that reasoning, and only counts it, is not blamed either', async () => {
    const counted = { completion_tokens_details: { reasoning_tokens: 20 } };
    expect((await askModel({ content: '' }, 'stop', counted)).reading).toEqual({ fault: ONLY_REASONING });
  });

  test('that thinks up to its token limit is blamed', async () => {
    const { reading } = await askModel({ content: null, reasoning_content: THOUGHT }, 'length');
    expect(reading).toMatchObject({ fault: { kind: 'invalid_reply', cause: 'token_limit' } });
  });

  test('has the reasoning of its field and of its text kept together, without its key', async () => {
    const { attempt } = await askModel({
      content: `<think>Then ${KEY}</think>3`,
      reasoning_content: `First ${KEY}`,
    });
    expect(attempt).toMatchObject({ reply: '3', reasoning: 'First [secret]\n\nThen [secret]', stderr: null });
  });

  test('may use the whole limit for its reply and reasoning, and no more', async () => {
    const reasoning = 'x'.repeat(MAX_REPLY_BYTES - 1);
    const fitting = await askModel({ content: '3', reasoning_content: reasoning });
    expect([fitting.reading, fitting.attempt.reasoning === reasoning]).toEqual([{ column: 3 }, true]);
    const { reading, attempt } = await askModel({ content: '3.', reasoning_content: reasoning });
    expect([reading, attempt.reasoning?.length]).toEqual([{ fault: TOO_LONG }, MAX_REPLY_BYTES - 2]);
    expect(FORFEITS[TOO_LONG.kind].rated).toBe(false);
  });
});

describe('a program', () => {
  test('may think at length before it moves', async () => {
    const { reading, attempt } = await askProgram(
      'console.log("<think>" + "I play 2. ".repeat(4e5) + "</think>3")',
    );
    expect([reading, attempt.reply, attempt.reasoning?.length]).toEqual([{ column: 3 }, '3', 4e6 - 1]);
  });

  test('has its markers found under a prompt of its own', async () => {
    const { reading } = await askProgram(`console.log("analysis${THOUGHT}assistantfinal3")`, {
      prompt: '{board}',
    });
    expect(reading).toEqual({ column: 3 });
  });
});

describe('an A2A agent', () => {
  const APART = { reading: { column: 3 }, attempt: { reply: '3', reasoning: THOUGHT } };
  const askRemote = async (outcome: { result: object }) =>
    ask(agentOf({ kind: 'a2a', url: (await startScriptedAgent(() => outcome)).url }));

  test.each([
    { adk_thought: true },
    { kagent_thought: true },
    { thought: true },
    { isThought: true },
    { type: 'thinking' },
    { adk_type: 'reasoning' },
  ])('has a part with %j kept as reasoning', async (metadata) => {
    expect(await askRemote(said({ text: THOUGHT, metadata }, { text: '3' }))).toMatchObject(APART);
  });

  test('may think in its status, or in an artifact of its own', async () => {
    const metadata = { adk_thought: true };
    const answer = { artifactId: 'b', parts: [{ text: '3', metadata: { adk_thought: false } }] };
    const thought = { artifactId: 'a', parts: [{ text: THOUGHT }] };
    for (const each of [
      task('COMPLETED', [{ text: THOUGHT, metadata }], answer.parts),
      { ...task('COMPLETED'), artifacts: [{ ...thought, metadata }, answer] },
      { ...task('COMPLETED'), artifacts: [{ ...thought, name: 'reasoning' }, answer] },
    ])
      expect(await askRemote({ result: { task: each } })).toMatchObject(APART);
  });

  test('may flag a thought in version 0.3', async () => {
    const parts = [
      { kind: 'text', text: THOUGHT, metadata: { adk_thought: true } },
      { kind: 'text', text: '3' },
    ];
    const message = { kind: 'message', messageId: 'm', role: 'agent', parts };
    const done = { kind: 'task', id: 't1', contextId: 'x1', status: { state: 'completed' } };
    for (const result of [
      { ...done, artifacts: [{ artifactId: 'a1', parts }] },
      { ...done, status: { state: 'completed', message } },
      message,
    ]) {
      const remote = await startScriptedAgent(() => ({ result }));
      remote.routes[CARD_PATH] = () => ({
        json: { name: 'Old', url: `${remote.url}/rpc`, protocolVersion: '0.3.0' },
      });
      expect(await ask(agentOf({ kind: 'a2a', url: remote.url }))).toMatchObject(APART);
    }
  });
});
