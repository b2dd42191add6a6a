import { expect, onTestFinished, test } from 'vitest';
import { Arena } from '#harness/arena';
import { startModelApi } from '#harness/model-api';
import { startStack } from '#harness/stack';
import { pause } from '#kit';

const SLEEP_MS = 5500;

test('a call whose socket died while the only runner slept is asked again, long before its timeout', async () => {
  const api = await startModelApi((_, index) => (index === 0 ? 'hang' : { text: '0' }));
  onTestFinished(() => api.stop());
  const stack = await startStack({
    agents: `agents: { qwen: { kind: api, provider: openai-compatible, base_url: "${api.url}", model: qwen3 } }`,
    without: ['mongodb', 'analyst'],
  });
  onTestFinished(() => stack.stop());
  const arena = new Arena(stack.url);
  const id = await arena.start('qwen', 'random', { opening: [0, 1, 0, 1, 0, 1] });
  await expect.poll(() => api.calls).toHaveLength(1);

  const runners = await stack.pids('agent-runner');
  for (const pid of runners) process.kill(pid, 'SIGSTOP');
  await pause(SLEEP_MS);
  for (const pid of runners) process.kill(pid, 'SIGCONT');

  const match = await arena.result(id);
  expect(match).toMatchObject({ reason: 'connect_four', winner: 'qwen', detail: null });
  expect(
    match.turns
      .at(-1)
      ?.attempts.map(({ outcome }) => outcome)
      .sort(),
  ).toEqual(['moved', 'unused']);
  expect(api.calls).toHaveLength(2);
});
