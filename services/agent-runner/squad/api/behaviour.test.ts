import { expect, test } from 'vitest';
import { callTool } from '../../../../infra/cli/demo/scripted-model.ts';
import { KEY } from '../../testing/agents.ts';
import { CONTEXT_TOKENS } from '../testing/harness.ts';
import { describeSquadBehaviour } from '../testing/index.ts';
import { complete, delegate, handIn, inOrder } from '../testing/scripts.ts';
import { BROKEN_JSON, startApiSetup } from './testing/setup.ts';

const ASK = { name: 'askUser', input: { question: 'And now?' } };

const harness = describeSquadBehaviour(await startApiSetup(), (part) => part === 'work');

test('bad tool calls are answered as errors, and the others are carried out', async () => {
  const calls = [
    { name: 'summon' },
    { name: 'listTasks', input: BROKEN_JSON },
    { name: 'Write', input: { file_path: 'huge.txt', content: 'x'.repeat(2_000_000) } },
    { name: 'createTask', input: { title: '' } },
    { name: 'Write', input: { file_path: 'fine.txt', content: '😀' } },
  ];
  const usage = { input: 1, output: 1 };
  const mission = await harness.start(
    inOrder({ calls, usage }, { calls: [ASK], usage }, { ...complete('Done.'), usage }),
  );
  await mission.atRest();
  await mission.steer({ action: 'answer', answer: 'Finish.' });

  expect(await mission.atRest()).toMatchObject({ status: 'completed' });
  const texts = mission.calls[2]?.results.map((result) => result.text);
  const expected = ['no such tool.*listTasks', 'not a JSON object', 'too large', 'title', 'success', '.'];
  expect(texts).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test('tool calls whose results were torn off the transcript are settled with no second effect', async () => {
  const create = { name: 'createTask', input: { title: 'Only once', description: '' } };
  const mission = await harness.start(inOrder({ calls: [create, ASK] }, { calls: [ASK] }, { calls: [ASK] }));
  await mission.atRest();
  await harness.tearTranscript(mission.directorId);
  for (const answer of ['Go on.', 'Once more.']) {
    await mission.steer({ action: 'answer', answer });
    await mission.atRest();
  }

  const tasks = await mission.tasks();
  expect(tasks).toHaveLength(1);
  expect(await mission.read()).toMatchObject({ turnsUsed: 3, questions: [expect.anything()] });
  expect(mission.calls[2]?.results.map(({ name }) => name)).toEqual(['createTask', 'askUser', 'askUser']);
  expect(mission.calls[2]?.lastResult('createTask')?.json.taskId).toBe(tasks[0]?.taskId);
});

test('a fresh conversation that the provider finds too long pauses the mission', async () => {
  const tooLong = { status: 400, message: 'The maximum context length is 4096 tokens' };
  const mission = await harness.start(inOrder(callTool('listTasks'), tooLong, tooLong));
  expect((await mission.atRest()).pause).toMatchObject({
    reason: 'provider',
    detail: expect.stringContaining('4096'),
  });
  expect(mission.calls).toHaveLength(3);
});

test('the call that checks a prompt is charged, and does not count as part of the conversation', async () => {
  // The reported token count suggests a cut prompt, and adding the check's tokens would fill the conversation.
  const usages = [
    { input: 8192, output: CONTEXT_TOKENS - 9000 },
    { input: 8203, output: 0 },
    { input: 100, output: 1 },
  ];
  const mission = await harness.start(() => ({ calls: [ASK], usage: usages.shift() }));
  await mission.atRest();
  expect(await mission.agents()).toMatchObject([{ tokensUsed: CONTEXT_TOKENS - 9000 + 8192 + 8203 }]);
  await mission.steer({ action: 'answer', answer: 'Go on.' });
  await mission.atRest();
  expect(mission.calls[2]?.results.map(({ name }) => name)).toEqual(['askUser']);
});

test('a local server gets one call at a time', async () => {
  let running = 0;
  let most = 0;
  const mission = await harness.start(async (view) => {
    if (view.role === 'director') return delegate(view, ['researcher', 'researcher']);
    most = Math.max(most, ++running);
    // Holds the model call until the other agent has begun its turn or finished.
    await expect
      .poll(async () => (await mission.agents()).map(({ status }) => status))
      .toSatisfy((statuses: string[]) => statuses.length === 3 && !statuses.includes('idle'));
    running--;
    return handIn(view, 'Done.');
  });
  expect(await mission.atRest()).toMatchObject({ status: 'completed' });
  expect(most).toBe(1);
});

test("the runner's key is kept out of what a model said", async () => {
  const mission = await harness.start(inOrder({ text: `The key is ${KEY}`, calls: [ASK] }));
  await mission.atRest();
  expect(await mission.activity()).toContain('said: The key is [secret]');
});
