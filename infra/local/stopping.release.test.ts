import { expect, onTestFinished, test } from 'vitest';
import { Arena } from '#testing/arena';
import { GATED_BOT, GATED_BOT_FILES, Gates } from '#testing/gated-bot';
import { createSandbox } from '#testing/sandbox';

async function stoppedInMidCall(env: NodeJS.ProcessEnv) {
  const sandbox = await createSandbox({
    agents: `agents: { gated: ${GATED_BOT} }`,
    files: GATED_BOT_FILES,
    env,
  });
  onTestFinished(sandbox.dispose);
  const up = sandbox.up('--without=history,mongodb,analyst,playground');
  await up.ready();
  const gates = new Gates(sandbox.dir, 0);
  await new Arena(sandbox.url).start('gated', 'gated');
  await gates.reached(0);
  up.process.kill('SIGINT');
  return up;
}

test('Ctrl-C gives a call 3 s, and names the one that it cuts short', async () => {
  const up = await stoppedInMidCall({});
  expect(await up.exited).toBe(0);
  expect(up.output()).toMatch(
    /Calls under way get 3 s[\s\S]*Cutting short, to be called again: gated in match/,
  );
});

test('with a long AGORA_DRAIN_MS it says what it waits for, and another Ctrl-C ends the wait', async () => {
  const up = await stoppedInMidCall({ AGORA_DRAIN_MS: '600000' });
  await expect.poll(up.output).toContain('Stopping, but waiting for: gated in match');
  const impatience = setInterval(() => up.process.kill('SIGINT'), 100);
  onTestFinished(() => clearInterval(impatience));
  await expect.poll(up.output).toContain('Cutting short');
  clearInterval(impatience);
  expect(await up.exited).toBe(0);
});
