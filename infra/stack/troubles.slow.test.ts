import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { SERVICE_NAMES } from '#contracts';
import { provideForTests } from '#harness/local-server';
import { scratchFolder } from '#harness/run';
import { createSandbox, type SandboxOptions } from '#harness/sandbox';
import { createDatabase, startNats } from '#harness/servers';
import { nats } from './servers/nats.ts';
import { readStatus } from './status.ts';

const WRONG_AGENTS = 'agents:\n  mine: { kind: comand }\n';

const only = (...names: string[]) =>
  `--without=${[...SERVICE_NAMES, 'mongodb'].filter((name) => !names.includes(name)).join(',')}`;

beforeAll(async () => void (await provideForTests(nats, scratchFolder('home'))));

async function sandbox(options?: SandboxOptions) {
  const created = await createSandbox(options);
  onTestFinished(created.dispose);
  return created;
}

const failure = (message: RegExp, exitCode = 1) => ({ exitCode, stderr: expect.stringMatching(message) });

test('a taken port is named, with the remedy, by up and by doctor', async () => {
  const box = await sandbox();
  const squatter = createServer().listen(Number(box.env.AGORA_PORT), '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');

  expect(await box.agora('up')).toMatchObject(failure(/^Port \d+ is already in use.*AGORA_PORT[^\n]*$/));
  expect(await box.agora('doctor')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/fail +Stack +Port/),
  });
});

test('with no servers and nothing to install with, up and doctor give the remedy', async () => {
  const box = await sandbox({ env: { PATH: scratchFolder('path'), AGORA_TOOLS: scratchFolder('tools') } });
  expect(await box.agora('up')).toMatchObject(failure(/needs NATS 2\.10\.23.*Install micromamba.*NATS_URL/s));

  const { exitCode, stdout } = await box.agora('doctor');
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^fail +NATS.*^fail +PostgreSQL.*^warn +MongoDB/ms);
});

test('a wrong agents file is shown once, and everything stops', async () => {
  const box = await sandbox({ agents: WRONG_AGENTS });
  const { exitCode, stderr } = await box.agora('up', '--runners=2', only('agent-runner'));
  expect(exitCode).toBe(1);
  expect(stderr.match(/cannot start/g)).toHaveLength(1);
  expect(stderr).toMatch(/agora\.yaml.*kind/s);
  expect(readStatus(box.home)).toMatchObject({ processes: [], supervisor_pid: null });
  expect((await box.agora('doctor')).stdout).toMatch(/fail +Agents.*agora\.yaml/s);
});

test('doctor lists the agents that can play', async () => {
  const box = await sandbox();
  expect((await box.agora('doctor')).stdout).toMatch(/^ok +Agents +.*minimax/m);
});

test('data of a newer layout is not touched', async () => {
  const box = await sandbox();
  writeFileSync(join(box.home, 'layout.json'), '{"version": 99}');
  expect(await box.agora('up')).toMatchObject(failure(/layout 99.*Upgrade Agora/));
});

test('a MongoDB that will not start is a warning, and the stack is ready without squads', async () => {
  const mongod =
    '#!/bin/sh\ntest "$1" = --version && echo v8.0.1 && exit\necho Illegal instruction >&2\nexit 132\n';
  const box = await sandbox({ files: { 'bin/mongod': mongod } });
  box.env.PATH = `${box.dir}/bin:${box.env.PATH}`;
  const up = box.up(only('mongodb', 'squad-coordinator', 'gateway'));
  await up.ready();

  await expect.poll(up.output).toMatch(/going on without MongoDB.*Illegal instruction/s);
  const status = readStatus(box.home);
  expect(status).toMatchObject({
    mongodb_url: null,
    processes: [{ name: 'nats' }, { name: 'gateway' }],
    down: [],
  });
  expect((await fetch(`${status.url}/readyz`)).status).toBe(200);
});

test.each([
  ['cannot be installed', { PATH: '/nowhere' }, /going on without MongoDB.*micromamba/s],
  ['is given by a wrong URL', { MONGODB_URL: 'mongo' }, /going on without MongoDB.*Invalid scheme/s],
])('with a MongoDB that %s, the coordinator is left out', async (_, env, warning) => {
  const broker = await startNats();
  onTestFinished(broker.stop);
  const box = await sandbox({
    env: { ...env, NATS_URL: broker.serviceUrl, AGORA_TOOLS: scratchFolder('tools') },
  });
  const up = box.up(only('mongodb', 'squad-coordinator'));

  await expect.poll(up.output).toMatch(warning);
  await up.ready();
  expect(readStatus(box.home)).toMatchObject({ mongodb_url: null, processes: [], down: [] });
});

test('servers given by URL are used instead of our own', async () => {
  const [broker, database] = await Promise.all([startNats(), createDatabase()]);
  onTestFinished(broker.stop);
  onTestFinished(database.drop);
  const box = await sandbox({ env: { NATS_URL: broker.serviceUrl, DATABASE_URL: database.url } });
  await box.up(only('history')).ready();

  const { nats_url, processes } = readStatus(box.home);
  expect(processes).toMatchObject([{ name: 'history' }]);
  expect(nats_url).toBe(`nats://${new URL(broker.serviceUrl).host}`);
});

test('status of a stopped stack is still JSON, and fails', async () => {
  const box = await sandbox();
  const result = await box.agora('status', '--json');
  expect(result).toMatchObject(failure(/not running.*agora up/, 69));
  expect(JSON.parse(result.stdout)).toMatchObject({ url: null, processes: [] });
});

test.each([
  [['up', '--runners', 'many'], /whole number/],
  [['serve', 'nothing'], /choices are gateway/],
  [['stauts'], /Did you mean status/],
])('agora %j is refused plainly', async (args, message) => {
  const box = await sandbox();
  expect(await box.agora(...args)).toMatchObject(failure(message, 64));
});
