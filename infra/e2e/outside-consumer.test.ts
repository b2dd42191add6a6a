import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '#kit';
import { Arena } from '#testing/arena';
import { GATED_BOT, GATED_BOT_FILES, Gates } from '#testing/gated-bot';
import { type LightStack, startLightStack } from '#testing/light-stack';

let stack: LightStack;
beforeAll(async () => {
  stack = await startLightStack({
    agents: `agents: { gated: ${GATED_BOT} }`,
    files: GATED_BOT_FILES,
    without: ['mongodb', 'history', 'analyst'],
  });
});
afterAll(() => stack?.stop());

test('the consumer in the docs gets every event of a match in order, across its own restart', async () => {
  const source = /```js\n(.*?)```/s.exec(readFileSync(join(packageRoot, 'docs/events.md'), 'utf8'))![1]!;
  const env = { NATS_URL: stack.nats.outsideUrl };
  let printed = '';
  const run = () => {
    const consumer = execa(process.execPath, ['--input-type=module', '-e', source], {
      cwd: packageRoot,
      env,
      reject: false,
    });
    consumer.stdout.on('data', (chunk) => (printed += chunk));
    onTestFinished(() => void consumer.kill('SIGKILL'));
    return consumer;
  };
  const arena = new Arena(stack.url);
  const gates = new Gates(stack.dir, 3);

  const first = run();
  const id = await arena.start('gated', 'gated');
  await expect.poll(() => printed).toContain(`${id}:3 `);
  first.kill('SIGKILL');
  await first;
  gates.open(3);
  await arena.watch(id);
  run();
  await expect.poll(() => printed).toContain('ended');

  const lines = printed.trim().split('\n');
  expect(lines.filter((line, place) => line !== lines[place - 1])).toEqual([
    `${id}:0 agora.match.started `,
    ...[1, 2, 3, 4, 5, 6, 7].map((count) => `${id}:${count} agora.match.moved ${'0101010'.slice(0, count)}`),
    `${id}:8 agora.match.ended 0101010`,
  ]);
  expect(lines.filter((line) => line.includes('started'))).toHaveLength(1);
});
