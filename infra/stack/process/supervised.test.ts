import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { parseServiceLine } from '../logs/log-line.ts';
import { isRunning } from './identity.js';
import type { Program } from './program.ts';
import { restartDelayMs, Supervised } from './supervised.ts';

/** Supervises a shell script, which is ready once it has made the file `ready`. */
function supervise(script: string, overrides: Partial<Program> = {}) {
  const cwd = scratchFolder('supervised');
  const seen = { launches: 0, lines: [] as string[] };
  const tell = (text: string) => void seen.lines.push(text);
  const part = new Supervised(
    {
      name: 'script',
      label: 'script',
      command: '/bin/sh',
      args: ['-c', script],
      cwd,
      env: { PATH: process.env.PATH },
      stop: { stage: 'core', signal: 'SIGTERM', graceMs: 200 },
      probe: () =>
        existsSync(join(cwd, 'ready')) ? Promise.resolve() : Promise.reject(new Error('no file')),
      readyWithinMs: 20_000,
      parseLine: parseServiceLine,
      ...overrides,
    },
    {
      logs: cwd,
      terminal: { say: tell, warn: tell, log: (_label, { text }) => tell(text) },
      onLaunch: () => seen.launches++,
    },
  );
  onTestFinished(() => part.stop());
  return { part, seen };
}

test('the wait between restarts doubles up to a limit', () => {
  expect([1, 2, 3, 8, 5000].map(restartDelayMs)).toEqual([100, 200, 400, 10_000, 10_000]);
});

test('a program that dies is started again, each time a little later', async () => {
  const { part, seen } = supervise('test -e ready && exit 3; touch ready; exec sleep 60');
  await part.start();
  process.kill(part.identity!.pid, 'SIGKILL');
  await expect
    .poll(() => seen.lines.slice(0, 2))
    .toEqual(['was ended by SIGKILL; restarting in 0.1 s', 'exited with code 3; restarting in 0.2 s']);
});

test('a start that keeps failing is given up, with its last words', async () => {
  const { part, seen } = supervise('echo no disk >&2; exit 1');
  await expect(part.start()).rejects.toThrow('script exited with code 1:\n  no disk');
  expect(seen).toEqual({ launches: 4, lines: [] });
});

test('bad configuration is not tried twice', async () => {
  const { part, seen } = supervise('echo line 3 is wrong >&2; exit 78');
  await expect(part.start()).rejects.toThrow(/^line 3 is wrong$/);
  expect(seen.launches).toBe(1);
});

test('a program that cannot be run says why', async () => {
  const { part } = supervise('', { command: '/no/such/program' });
  await expect(part.start()).rejects.toThrow(/could not be run.*ENOENT/);
});

test('a program that never becomes ready is given up', async () => {
  const { part } = supervise('exec sleep 60', { readyWithinMs: 100 });
  await expect(part.start()).rejects.toThrow(/script is not ready after \d+ s: no file/);
});

test('a program that ignores the request to stop is killed', async () => {
  const { part, seen } = supervise('trap "" TERM; touch ready; exec sleep 60');
  await part.start();
  await part.stop();
  expect(isRunning(part.identity!)).toBe(false);
  expect(seen.launches).toBe(1);
});
