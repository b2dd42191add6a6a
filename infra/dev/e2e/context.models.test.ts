/** Prompts that do not fit, on real servers. The tiny model's tokens are bytes. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Arena } from '#harness/arena';
import { startLightStack } from '#harness/light-stack';
import { Mission } from '#harness/missions';
import { type ModelServer, startLlamaCpp, startOllama } from '#harness/models/servers';
import { MISSION_CALLS } from '#harness/models/tiny-model';
import { createSandbox } from '#harness/sandbox';
import { modelFor } from '../../../services/agent-runner/testing/agents.ts';

/** Longer than the 4,096 tokens that Ollama gives a model by default. */
const LONG_PROMPT = `${'Think it over. '.repeat(350)}\n{board}\nYour column:`;
const MODEL = { toolCalls: MISSION_CALLS };

async function started(starting: Promise<ModelServer>): Promise<ModelServer> {
  const server = await starting;
  onTestFinished(server.stop);
  return server;
}

const configOf = (agent: object): string =>
  JSON.stringify({
    agents: { tiny: { ...agent, prompt: LONG_PROMPT } },
    squad: { default: { agent: 'tiny' } },
  });

async function stackWith(agent: object) {
  const stack = await startLightStack({ agents: configOf(agent), without: ['analyst'] });
  onTestFinished(stack.stop);
  return { stack, arena: new Arena(stack.url) };
}

async function tryWith(config: string, ...ids: string[]): Promise<string> {
  const box = await createSandbox({ agents: config });
  onTestFinished(box.dispose);
  return (await box.agora('doctor', '--try', ...ids)).stdout;
}

describe.each([
  [
    'llama.cpp',
    () => startLlamaCpp({ ...MODEL, contextTokens: 4096 }),
    {},
    'context is 4096 tokens. Start llama-server with a larger --ctx-size',
  ],
  [
    'Ollama, held to a small context',
    () => startOllama(MODEL),
    { context_tokens: 4096 },
    'of 4096 tokens. Raise the agent\'s "context_tokens"',
  ],
  [
    'Ollama, with a model trained for a small one',
    () => startOllama({ ...MODEL, trainedContextTokens: 4096 }),
    {},
    'trained for a context of 4096',
  ],
])('on %s', (_, start, settings, remedy) => {
  test('an overlong prompt fails the trial, unrates a match and pauses a mission, with the setting to change', async () => {
    const server = await started(start());
    const { stack, arena } = await stackWith({ ...server.agent, ...settings });
    const failures = (await stack.agora('doctor', '--try')).stdout
      .split('\n')
      .filter((line) => line.startsWith('fail'));
    expect(failures).toEqual([expect.stringContaining(remedy), expect.stringContaining(remedy)]);
    expect(await arena.play('tiny', 'greedy')).toMatchObject({
      rated: false,
      moves: [],
      detail: expect.stringContaining(remedy),
    });
    expect(await (await Mission.start(arena)).atRest()).toMatchObject({
      pause: { detail: expect.stringContaining(remedy) },
      modelCalls: 0,
    });
  }, 120_000);
});

test.each(['openai-compatible', 'ollama', 'anthropic'])(
  'Ollama at its defaults is asked for enough by an entry for %s',
  async (provider) => {
    const server = await started(startOllama(MODEL));
    const { arena } = await stackWith({ ...server.agent, provider, api_key_env: 'AGORA_DETECT_CLIS' });
    const { turns, rated } = await arena.play('tiny', 'greedy');
    expect(rated).toBe(true);
    expect(turns[0]?.attempts[0]?.tokens?.input).toBeGreaterThan(LONG_PROMPT.length);
    const mission = await (await Mission.start(arena)).atRest();
    expect(mission).toMatchObject({ status: 'completed', modelCalls: 2 });
    expect(mission.tokensUsed).toBeGreaterThan(15_000);
  },
  120_000,
);

test("Ollama's own context is kept where it is larger than the one that we would ask for", async () => {
  const server = await started(
    startOllama({ trainedContextTokens: 65_536, env: { OLLAMA_CONTEXT_LENGTH: '40960' } }),
  );
  expect(await tryWith(JSON.stringify({ agents: { tiny: server.agent } }))).toMatch(/^ok +tiny/);
  expect(await (await fetch(`${server.url}/api/ps`)).json()).toMatchObject({
    models: [{ context_length: 40_960 }],
  });
});

test('a mission that paused for its context goes on once the setting is raised', async () => {
  const { agent } = await started(startOllama(MODEL));
  const { stack, arena } = await stackWith({ ...agent, context_tokens: 4096 });
  const mission = await Mission.start(arena);
  expect(await mission.atRest()).toMatchObject({ status: 'paused' });
  writeFileSync(
    join(stack.dir, 'agora.yaml'),
    configOf({ ...agent, context_tokens: 24_000, description: 'Raised.' }),
  );
  await expect.poll(async () => (await arena.get('/api/roster')).text()).toContain('Raised.');
  await mission.resume();
  expect(await mission.atRest()).toMatchObject({ status: 'completed' });
}, 120_000);

test('a cut by Ollama is noticed behind a proxy that passes on only Chat Completions', async () => {
  const server = await started(startOllama());
  const proxy = createServer(async (request, response) => {
    if (request.url !== '/v1/chat/completions') return void response.writeHead(404).end();
    const answer = await fetch(server.url + request.url, { method: 'POST', body: await text(request) });
    response.writeHead(answer.status).end(await answer.text());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const base_url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/v1`;
  const tiny = { ...server.agent, base_url, prompt: LONG_PROMPT };
  expect(await tryWith(JSON.stringify({ agents: { tiny } }))).toMatch(
    /^fail +tiny +The server cut the prompt to 4096 tokens/,
  );

  // Only the last message fits, so Ollama drops the others whole, and counts a few dozen tokens.
  const messages = [
    { role: 'user', content: LONG_PROMPT },
    { role: 'assistant', content: '3' },
    { role: 'user', content: 'Again.' },
  ] as const;
  const { failure } = await modelFor({ base_url, model: 'tiny' }).call({
    messages,
    signal: new AbortController().signal,
  });
  expect(failure).toMatchObject({ kind: 'too_large', message: expect.stringContaining('cut the prompt') });
});

test.each([
  [
    'llama.cpp',
    () => startLlamaCpp({ contextTokens: 512, thought: 'Hm.', args: ['--ignore-eos'] }),
    {},
    '--ctx-size',
  ],
  [
    'llama.cpp that shifts its context',
    () => startLlamaCpp({ contextTokens: 512, args: ['--ignore-eos', '--context-shift'] }),
    { max_tokens: 600 },
    '--ctx-size',
  ],
])(
  'a reply that fills the context of %s is not held against the agent',
  async (_, start, settings, remedy) => {
    const { agent } = await started(start());
    const tiny = { ...agent, ...settings, prompt: '{board}' };
    expect(await tryWith(JSON.stringify({ agents: { tiny } }))).toMatch(
      new RegExp(`^fail +tiny +The prompt and its reply did not fit.*${remedy}`),
    );
  },
);

test("a role's trial passes on llama.cpp, and names a template that has no place for tools", async () => {
  const able = await started(startLlamaCpp(MODEL));
  expect(await tryWith(configOf(able.agent), 'director')).toMatch(
    /^ok +Role director +tiny called \w+ and took its result/,
  );
  const unable = await started(
    startLlamaCpp({ args: ['--chat-template', '{% for m in messages %}{{ m.content }}{% endfor %}'] }),
  );
  expect(await tryWith(configOf(unable.agent), 'director')).toMatch(
    /^fail +Role director .*template does not support tools/,
  );
});
