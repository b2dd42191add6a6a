/** What other tests rely on the tiny model to do, asked of the servers directly. */
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, type LanguageModel, stepCountIs, tool } from 'ai';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { type ModelServer, startLlamaCpp, startOllama } from './servers.ts';
import { MISSION_CALLS } from './tiny-model.ts';

const echo = tool({ inputSchema: z.object({ word: z.string() }), execute: ({ word }) => word });

function modelOf({ agent, stop }: ModelServer): LanguageModel {
  onTestFinished(stop);
  return createOpenAICompatible({ name: 'test', baseURL: agent.base_url })(agent.model);
}

test.each([
  { name: 'llama.cpp', start: startLlamaCpp },
  { name: 'Ollama', start: startOllama },
])('on $name, the model answers with every column and nothing else', async ({ start }) => {
  const model = modelOf(await start());
  const replies = new Set<string>();
  for (let seed = 1; seed <= 60; seed++)
    replies.add((await generateText({ model, prompt: 'Move.', seed })).text);
  expect([...replies].sort()).toEqual([...'0123456']);
});

test.each([
  // Its grammar makes the model call whichever tool is offered.
  { name: 'llama.cpp', start: () => startLlamaCpp({ toolCalls: MISSION_CALLS }) },
  // It has no such grammar, so the model must be given the call.
  {
    name: 'Ollama',
    start: () =>
      startOllama({ toolCalls: { ...MISSION_CALLS, first: { name: 'echo', arguments: { word: 'ok' } } } }),
  },
])('on $name, the model calls the only tool, and answers once it has the result', async ({ start }) => {
  const model = modelOf(await start());
  const { steps } = await generateText({
    model,
    prompt: 'Try it.',
    tools: { echo },
    stopWhen: stepCountIs(3),
  });
  expect(steps).toMatchObject([
    { toolResults: [{ toolName: 'echo', output: 'ok' }] },
    { text: expect.stringMatching(/^[0-6]$/), finishReason: 'stop' },
  ]);
});

test('both servers limit the context to the length that the model was trained for', async () => {
  const [llamaCpp, ollama] = await Promise.all([
    startLlamaCpp({ trainedContextTokens: 1024 }),
    startOllama({ trainedContextTokens: 1024 }),
  ]);
  await Promise.all(
    [llamaCpp, ollama].map((server) => generateText({ model: modelOf(server), prompt: 'Move.' })),
  );
  const read = async (url: string) => (await fetch(url)).json();
  expect(await read(`${llamaCpp.url}/props`)).toMatchObject({ default_generation_settings: { n_ctx: 1024 } });
  expect(await read(`${ollama.url}/api/ps`)).toMatchObject({ models: [{ context_length: 1024 }] });
});
