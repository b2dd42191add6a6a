import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Arena } from '#harness/arena';
import { createSandbox } from '#harness/sandbox';

/** The engine and NATS are enough to keep a match. */
const FEW_PARTS = '--without=history,mongodb,analyst,playground';

test('the commands take a home back to the moment of a backup, and keep what they replace', async () => {
  const { agora, up, url, dispose } = await createSandbox();
  onTestFinished(dispose);
  const arena = new Arena(url);
  const first = up(FEW_PARTS);
  await first.ready();
  const kept = await arena.start('random', 'random');
  const events = await arena.watch(kept);

  const saved = await agora('backup', 'a.tar.gz', '--json');
  expect(JSON.parse(saved.stdout)).toMatchObject({ format: 1, stores: ['nats'] });
  const later = await arena.start('random', 'random');
  expect(await agora('restore', 'a.tar.gz', '--replace')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Stop it with `agora down` first.'),
  });
  const { nats_url } = JSON.parse((await agora('status', '--json')).stdout);
  first.process.kill();
  await first.exited;

  expect((await agora('backup')).stdout).toMatch(/^Saved NATS to .*agora-\d{8}T\d{6}Z\.tar\.gz/);
  expect((await agora('restore', 'a.tar.gz')).stderr).toContain('Pass --replace');
  const { replaced } = JSON.parse((await agora('restore', 'a.tar.gz', '--replace', '--json')).stdout);
  expect(readdirSync(replaced[0])).toEqual(['nats']);

  const second = up(FEW_PARTS);
  await second.ready();
  expect(await arena.watch(kept)).toEqual(events);
  expect((await arena.get(`/api/game/${later}/stream`)).status).toBe(404);
  const status = JSON.parse((await agora('status', '--json')).stdout);
  expect(new URL(status.nats_url).password).toBe(new URL(nats_url).password);
});

test('a running home with all three servers moves to a new one, by way of a stopped one', async () => {
  const sandboxes = await Promise.all([createSandbox(), createSandbox()]);
  for (const { dispose } of sandboxes) onTestFinished(dispose);
  const [source, target] = sandboxes;
  const file = join(source.dir, 'a.tar.gz');
  const stores = { stores: ['nats', 'postgres', 'mongodb'] };
  const json = async (sandbox: typeof source, ...args: string[]) => {
    const { stdout, stderr } = await sandbox.agora(...args, '--json');
    return stdout ? JSON.parse(stdout) : stderr;
  };

  await source.up('--without=analyst').ready();
  const before = new Arena(source.url);
  const { id } = await before.play('random', 'greedy');
  const { taskId } = (await (await before.post('/tasks', { title: 'Kept', description: 'é 😀' })).json()) as {
    taskId: string;
  };
  const paths = [`/api/history/${id}`, '/api/leaderboard', `/tasks/${taskId}`];
  const stored = await Promise.all(paths.map((path) => before.json(path)));
  expect(await json(source, 'backup', file)).toMatchObject(stores);
  await source.agora('down');

  expect(await json(target, 'restore', file)).toMatchObject({ ...stores, replaced: [] });
  expect(await json(target, 'backup', file, '--overwrite')).toMatchObject(stores);
  expect(await json(target, 'restore', file, '--replace')).toMatchObject({ replaced: [expect.any(String)] });
  await target.up('--without=analyst').ready();
  expect(await Promise.all(paths.map((path) => new Arena(target.url).json(path)))).toEqual(stored);
});
