import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { MongoClient } from 'mongodb';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { SERVICE_NAMES } from '#contracts';
import { scratchFolder } from '#harness/run';
import { type Stack, startStack } from '#harness/stack';
import { identify } from './process/identity.js';
import { runningStackUrl } from './state.ts';
import { statusSchema } from './status.ts';

const PARTS = ['nats', 'postgres', 'mongodb', ...SERVICE_NAMES];

let stack: Stack;

beforeAll(async () => {
  // Inside a folder that only its owner may enter, which under root shuts out the user that Postgres runs as.
  stack = await startStack({
    runners: 2,
    without: [],
    meeting: true,
    home: join(scratchFolder('closed'), 'agora data'),
  });
});
afterAll(() => stack?.stop());

const readiness = () =>
  fetch(`${stack.url}/readyz`).then(
    ({ status }) => status,
    () => 'no answer',
  );

async function openMongo(url: string | null) {
  const client = await new MongoClient(url!).connect();
  onTestFinished(() => client.close());
  return client;
}

test('it is ready when it prints its URL, and has had nothing to warn of', async () => {
  expect(stack.output()).toContain(`Agora is ready at ${stack.url}`);
  // The notice of a slow start says only that the machine is busy.
  expect(stack.output().replace(/^.*not ready after.*$/gm, '')).not.toMatch(/warn|error/i);
  expect(await readiness()).toBe(200);
  expect(await runningStackUrl(stack.env)).toBe(stack.url);
});

test('status names every address and process', async () => {
  const status = statusSchema.parse(JSON.parse((await stack.agora('status', '--json')).stdout));
  expect(status.url).toBe(stack.url);
  expect(status.nats_url).toMatch(/^nats:\/\/outside:\w+@127\.0\.0\.1:\d+$/);
  expect(status.processes.map(({ name }) => name).sort()).toEqual([...PARTS, 'agent-runner'].sort());
  expect((await stack.agora('status')).stdout).toMatch(/^postgres +running, pid \d+$/m);
});

test('MongoDB is a replica set that asks for its login', async () => {
  const { mongodb_url } = await stack.status();
  const client = await openMongo(mongodb_url);
  expect(await client.db().command({ hello: 1 })).toMatchObject({
    setName: 'agora',
    isWritablePrimary: true,
  });
  const stranger = await openMongo(mongodb_url!.replace(/\/\/.*@/, '//'));
  await expect(stranger.db().collection('notes').findOne()).rejects.toThrow('requires authentication');
});

test.each(['state.json', 'nats/access.json', 'postgres/access.json', 'mongodb/access.json'])(
  'only the owner can read %s',
  (file) => expect(statSync(join(stack.home, file)).mode & 0o777).toBe(0o600),
);

test('each part logs to a file of its own', () => {
  expect(readFileSync(join(stack.home, 'logs/agent-runner-2.log'), 'utf8')).toContain(
    '"service":"agent-runner"',
  );
  expect(readFileSync(join(stack.home, 'logs/postgres.log'), 'utf8')).toContain(
    'ready to accept connections',
  );
});

test('a second up on the same data is refused, and disturbs nothing', async () => {
  const before = await stack.status();
  const second = await stack.agora('up');
  expect(second).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/already running.*agora down/) });
  expect(await stack.status()).toEqual(before);
});

test('doctor sees the running stack', async () => {
  expect((await stack.agora('doctor')).stdout).toMatch(new RegExp(`^ok +Stack +ready at ${stack.url}$`, 'm'));
});

test('after kill -9 of every part at once, all come back at the same addresses', async () => {
  const { processes, ...before } = await stack.status();
  const killed = processes.map(({ pid }) => pid);
  for (const pid of killed) process.kill(pid, 'SIGKILL');

  const newcomers = async () => (await stack.status()).processes.filter(({ pid }) => !killed.includes(pid));
  await expect.poll(newcomers).toHaveLength(killed.length);
  await expect.poll(readiness).toBe(200);
  expect(await stack.status()).toMatchObject(before);
  expect(stack.output()).toMatch(/postgres +warn +was ended by SIGKILL; restarting/);
});

test('a restart keeps the data and the outside login, even if MongoDB has lost its port', async () => {
  const before = await stack.status();
  const writer = await openMongo(before.mongodb_url);
  await expect.poll(() => writer.db().collection('notes').insertOne({ text: 'kept' })).toBeTruthy();
  await writer.close();

  expect((await stack.agora('down')).stdout).toBe('Agora has stopped.');
  expect(before.processes.filter(({ pid }) => identify(pid))).toEqual([]);
  expect(await runningStackUrl(stack.env)).toBeNull();

  const squatter = createServer((socket) => socket.destroy()).listen(
    Number(new URL(before.mongodb_url!).port),
    '127.0.0.1',
  );
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  await stack.restart();

  const after = await stack.status();
  expect(after.nats_url).toBe(before.nats_url);
  expect(after.mongodb_url).not.toBe(before.mongodb_url);
  const reader = await openMongo(after.mongodb_url);
  expect(await reader.db().collection('notes').findOne()).toMatchObject({ text: 'kept' });
});
