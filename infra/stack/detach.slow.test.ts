import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '#harness/sandbox';
import { supervisorLogOf } from './detach.ts';
import { CLI_ENTRY } from './services.ts';
import { statusSchema } from './status.ts';

const WITHOUT = '--without=postgres,mongodb,analyst,playground,game-engine,agent-runner';

test('a detached stack outlives its terminal, keeps its news in a log, and stops with `down`', async () => {
  const box = await createSandbox();
  onTestFinished(() => box.dispose());
  // Closing a terminal hangs up on the whole group of its shell.
  const shell = [
    '-c',
    '"$@"; kill -HUP 0',
    'sh',
    process.execPath,
    CLI_ENTRY,
    'up',
    '--detach',
    '--json',
    WITHOUT,
  ];
  const started = await execa('sh', shell, {
    cwd: box.dir,
    env: box.env,
    extendEnv: false,
    detached: true,
    reject: false,
  });
  expect(started).toMatchObject({ signal: 'SIGHUP', stderr: expect.stringContaining('Agora is ready') });
  const { url, processes } = statusSchema.parse(JSON.parse(started.stdout));
  expect(url).toBe(box.url);

  expect(await box.agora('up', '--detach')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('already running'),
  });
  process.kill(processes.find(({ name }) => name === 'gateway')!.pid, 'SIGKILL');
  await expect.poll(() => readFileSync(supervisorLogOf(box.home), 'utf8')).toMatch(/gateway.*SIGKILL/);
  expect(JSON.parse((await box.agora('down', '--json')).stdout)).toEqual({ stopped: true });
});
