/** The programs in examples/, as they lie there, against one stack that has a token. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Arena } from '#harness/arena';
import { GATED_BOT, GATED_BOT_FILES, Gates } from '#harness/gated-bot';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { packageRoot } from '#kit';
import { pickPort } from '../../stack/ports.ts';

const AGORA_TOKEN = 'the-operators-token';
const pathOf = (name: string) => join(packageRoot, 'examples', name);

let stack: LightStack;
let arena: Arena;
let playerPort: string;

beforeAll(async () => {
  playerPort = String(await pickPort());
  const agents = readFileSync(pathOf('agora.yaml'), 'utf8').replace('9999', playerPort);
  stack = await startLightStack({
    agents: `${agents}  gated: ${GATED_BOT}`,
    files: { ...GATED_BOT_FILES, 'bot.py': readFileSync(pathOf('bot.py'), 'utf8') },
    env: { AGORA_TOKEN },
    without: ['history', 'analyst'],
  });
  arena = new Arena(stack.url, { authorization: `Bearer ${AGORA_TOKEN}` });
});
afterAll(() => stack?.stop());

function run(name: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = execa(process.execPath, [pathOf(name), ...args], { env, extendEnv: false, reject: false });
  let printed = '';
  child.stdout.on('data', (chunk) => (printed += chunk));
  const kill = () => {
    child.kill('SIGKILL');
    return child;
  };
  onTestFinished(async () => void (await kill()));
  return { printed: () => printed, ended: child, kill };
}

test('the bot blocks the A2A player at once, and takes its own win later', async () => {
  const player = run('a2a-player.mjs', [playerPort]);
  await expect.poll(player.printed).toContain(playerPort);
  const opening = [0, 6, 1, 6, 0, 6];
  const id = await arena.start('my-bot', 'my-player', { opening });
  await arena.watch(id);
  expect(await arena.json(`/api/game/${id}`)).toMatchObject({
    moves: [...opening, 6, 3, 3, 3, 3, 3, 3, 2, 2, 2, 1],
    reason: 'connect_four',
    winner: 'my-bot',
  });
});

test('the consumer gets every event of a match in order, across its own restart', async () => {
  const env = { NATS_URL: stack.nats.outsideUrl };
  const gates = new Gates(stack.dir, 3);
  const first = run('event-consumer.mjs', [], env);
  const id = await arena.start('gated', 'gated');
  await expect.poll(first.printed).toContain(`${id}:3 `);
  await first.kill();
  gates.open(3);
  await arena.watch(id);
  const second = run('event-consumer.mjs', [], env);
  await expect.poll(second.printed).toContain(`${id}:8 `);

  const lines = (first.printed() + second.printed()).split('\n').filter((line) => line.startsWith(id));
  expect(lines.filter((line, place) => line !== lines[place - 1])).toEqual([
    `${id}:0 agora.match.started `,
    ...[1, 2, 3, 4, 5, 6, 7].map((count) => `${id}:${count} agora.match.moved ${'0101010'.slice(0, count)}`),
    `${id}:8 agora.match.ended 0101010`,
  ]);
  expect(second.printed()).not.toContain('started');
});

test('the consumer says which address it needs', async () => {
  const { ended } = run('event-consumer.mjs', []);
  expect(await ended).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Set NATS_URL') });
});

test('the worker completes a pending task, and then one that is assigned to it', async () => {
  const addTask = async (description: string) => {
    const created = await arena.post('/tasks', { title: 'Count', description });
    return `/tasks/${((await created.json()) as { taskId: string }).taskId}`;
  };
  const pending = await addTask('one two three');
  const worker = run('mcp-worker.mjs', [stack.url], { AGORA_TOKEN });
  await expect.poll(() => arena.json(pending)).toMatchObject({ status: 'completed', result: '3 words' });

  await expect.poll(worker.printed).toContain('Done: Count');
  const agentId = /the id (\S+)/.exec(worker.printed())![1]!;
  // Held still, or it might claim the task before that is assigned.
  worker.ended.kill('SIGSTOP');
  const assigned = await addTask('four five');
  const body = JSON.stringify({ agentId });
  const headers = { authorization: `Bearer ${AGORA_TOKEN}`, 'content-type': 'application/json' };
  expect((await fetch(`${stack.url}${assigned}/assign`, { method: 'PATCH', headers, body })).ok).toBe(true);
  worker.ended.kill('SIGCONT');
  await expect.poll(() => arena.json(assigned)).toMatchObject({ status: 'completed', result: '2 words' });
});
