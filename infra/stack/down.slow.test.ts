import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { SERVICE_NAMES } from '#contracts';
import { provideForTests } from '#harness/local-server';
import { scratchFolder } from '#harness/run';
import { createSandbox } from '#harness/sandbox';
import { lockFolder } from './home.ts';
import { identify } from './process/identity.js';
import { nats } from './servers/nats.ts';
import { EMPTY_STATE, writeState } from './state.ts';
import { readStatus } from './status.ts';

/** NATS and the engine: one server and one service are enough to stop. */
const SMALL = `--without=mongodb,${SERVICE_NAMES.filter((name) => name !== 'game-engine').join(',')}`;

beforeAll(async () => void (await provideForTests(nats, scratchFolder('home'))));

async function sandbox() {
  const created = await createSandbox();
  onTestFinished(created.dispose);
  return created;
}

async function running(...args: string[]) {
  const box = await sandbox();
  const up = box.up(SMALL, ...args);
  await up.ready();
  const { processes } = readStatus(box.home);
  const survivors = () => processes.filter(({ pid }) => identify(pid)).map(({ name }) => name);
  expect(survivors()).toEqual(['nats', 'game-engine']);
  return { box, up, survivors };
}

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)('%s ends everything, quietly', async (signal) => {
  const { up, survivors } = await running();
  up.process.kill(signal);
  expect(await up.exited).toBe(0);
  expect(survivors()).toEqual([]);
  expect(up.output()).not.toMatch(/warn|error|info/i);
});

test('--verbose shows every log line', async () => {
  const { up } = await running('--verbose');
  await expect.poll(up.output).toMatch(/game-engine +info +Started/);
});

test('down clears what a killed up left', async () => {
  const { box, up, survivors } = await running();
  up.process.kill('SIGKILL');
  await expect.poll(survivors).toEqual(['nats']);
  expect((await box.agora('status')).stderr).toContain('left nats behind');

  expect(await box.agora('down')).toMatchObject({ exitCode: 0, stdout: 'Agora has stopped.' });
  expect(survivors()).toEqual([]);
});

test('so does the next up, and of two at once only one runs', async () => {
  const { box, up, survivors } = await running();
  up.process.kill('SIGKILL');
  await up.exited;

  const outcomes = await Promise.allSettled([box.up(SMALL).ready(), box.up(SMALL).ready()]);
  const refusals = outcomes.flatMap((outcome) =>
    outcome.status === 'rejected' ? [outcome.reason.message] : [],
  );
  expect(refusals).toEqual([expect.stringContaining('already running')]);
  expect(survivors()).toEqual([]);
});

test('a stop in the middle of the start leaves nothing', async () => {
  const box = await sandbox();
  const up = box.up(SMALL);
  await expect.poll(() => readStatus(box.home).processes).not.toEqual([]);
  const { processes } = readStatus(box.home);
  up.process.kill('SIGINT');
  expect(await up.exited).toBe(0);
  expect(processes.filter(({ pid }) => identify(pid))).toEqual([]);
  expect(readStatus(box.home)).toMatchObject({ processes: [], supervisor_pid: null });
});

test('a process that only reuses a recorded pid is left alone', async () => {
  const box = await sandbox();
  const bystander = spawn('sleep', ['60']);
  onTestFinished(() => void bystander.kill());
  const identity = { pid: bystander.pid!, started: 'before the last reboot' };
  const stop = { stage: 'server', signal: 'SIGINT', graceMs: 0 } as const;
  mkdirSync(lockFolder(box.home));
  writeState(box.home, { ...EMPTY_STATE, parts: [{ name: 'nats', label: 'nats', identity, stop }] });

  expect(await box.agora('down')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('not running'),
  });
  expect(identify(identity.pid)).not.toBeNull();
});
