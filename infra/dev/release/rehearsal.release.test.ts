/** No Docker engine runs in CI, so the containers are rehearsed as folders and processes. */
import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { SERVICE_NAMES } from '#contracts';
import { scratchFolder } from '#harness/run';
import { packageRoot } from '#kit';
import { adoptClis } from '../../deploy/agent-clis/install.js';
import { CLI_ENTRY } from '../../stack/services.ts';
import { freshCheckout, shellEnv } from './testing/checkout.ts';
import { readCompose } from './testing/compose.ts';
import { type Build, buildImages } from './testing/image-builder.ts';
import { Network } from './testing/network.ts';
import { Rehearsal } from './testing/rehearsal.ts';
import { type Agora, expectDashboard, expectMatch, statusOf } from './testing/visit.ts';

// The outside password starts with digits, which NATS would refuse to read if it were not quoted.
const DOT_ENV = { AGORA_DETECT_CLIS: 'false', AGORA_NATS_OUTSIDE_PASSWORD: '1234' };

let build: Build;
let rehearsal: Rehearsal;
let url: string;

const agora: Agora = async (...args) => {
  const env = { AGORA_HOME: scratchFolder('home'), AGORA_PORT: new URL(url).port };
  return (await execa(process.execPath, [CLI_ENTRY, ...args], { env, extendEnv: false })).stdout;
};

const agents = async () => (await fetch(`${url}/api/agents`)).json();

beforeAll(async () => {
  const compose = await readCompose(await freshCheckout(), DOT_ENV);
  build = await buildImages(Object.values(compose).flatMap((service) => service.build ?? []));
  rehearsal = new Rehearsal(build.images, await Network.of(Object.keys(compose)));
  await rehearsal.up(compose);
  url = `http://${rehearsal.addressOf('gateway', 8080)}`;
});

afterAll(async () => {
  await rehearsal?.down();
  const runner = build?.images.get('runner');
  if (runner && process.env.CI === 'true') adoptClis(join(runner.root, 'opt/agent-clis/node_modules'));
});

test('only the steps that would change the system were left out', () => {
  expect(build.notRun.toSorted()).toEqual([
    expect.stringMatching(/^apt-get update .* python3 /),
    'mkdir -p /data /passwords/nats && chown nobody /data /passwords/nats',
    'mkdir -p /passwords/mongodb && chown mongodb /passwords/mongodb',
    'mkdir -p /passwords/postgres && chown postgres /passwords/postgres',
  ]);
});

test('the images hold no sources or build tools, and only the runner has the agent CLIs', async () => {
  const [service, runner] = ['service', 'runner'].map((target) => build.images.get(target)!.root);
  expect(await readdir(service!)).toEqual(['app', 'opt']);
  expect(await readdir(join(service!, 'app'))).toEqual(['dist', 'node_modules', 'package.json', 'services']);
  expect((await readdir(join(service!, 'app/services'), { recursive: true })).sort()).toEqual([
    'analyst',
    'analyst/book',
    'analyst/book/book.bin',
    'game-engine',
    'game-engine/exams',
    'game-engine/exams/bank-v1.jsonl.gz',
  ]);
  expect(existsSync(join(service!, 'app/node_modules/vite'))).toBe(false);

  for (const cli of ['claude', 'gemini', 'copilot', 'codex']) {
    const { stdout } = await rehearsal.containers
      .get('agent-runner')!
      .exec(['sh', '-c', `command -v ${cli}`]);
    expect(stdout).toBe(join(runner!, 'opt/agent-clis/node_modules/.bin', cli));
  }
});

test("only the runner's image has the Agent SDK's binary", async () => {
  const binaries = async (target: string) =>
    (await readdir(join(build.images.get(target)!.root, 'app/node_modules/@anthropic-ai'))).filter((name) =>
      name.startsWith('claude-agent-sdk-'),
    );
  expect(await binaries('service')).toEqual([]);
  expect(await binaries('runner')).toContain(`claude-agent-sdk-${process.platform}-${process.arch}`);
});

test.each(SERVICE_NAMES)('%s is healthy, on Node 24', async (name) => {
  const container = rehearsal.containers.get(name)!;
  await container.checkHealth();
  expect((await container.exec(['node', '--version'])).stdout).toMatch(/^v24\./);
});

test('the gateway is ready, and serves the dashboard on both ports', async () => {
  await expect.poll(() => statusOf(`${url}/readyz`)).toBe(200);
  await expectDashboard(url);
  await expectDashboard(`http://${rehearsal.addressOf('gateway', 3000)}`);
});

test.each(['/api/rooms', '/.well-known/agent-card.json'])('the gateway passes on %s', async (path) => {
  await expect.poll(() => statusOf(url + path)).toBe(200);
});

test.each(['random', 'centre'])('minimax plays %s, and history keeps the match', async (opponent) => {
  await expect.poll(agents).toContain(opponent);
  await expectMatch(agora, 'minimax', opponent);
});

test("the workflow's step plays a match", async () => {
  const workflow = await readFile(join(packageRoot, '.github/workflows/ci.yml'), 'utf8');
  const step = /run: (node .*play-match.*)/.exec(workflow)![1]!.replace('http://127.0.0.1:8080', url);
  const { stdout } = await execa('sh', ['-c', step], { cwd: packageRoot });
  expect(stdout).toMatch(/^minimax played centre: \d+ moves, \w+, graded\.$/);
});

test('a runner on the host joins with the command in the docs', async () => {
  const docs = await readFile(join(packageRoot, 'docs/guides/run-with-docker.md'), 'utf8');
  const command = /^NATS_URL=.* serve agent-runner$/m.exec(docs)![0];
  const config = join(scratchFolder('host'), 'agora.yaml');
  await writeFile(
    config,
    `agents: { hosted: { kind: command, command: [python3, ${packageRoot}/agents/centre.py] } }`,
  );

  const runner = execa(
    'sh',
    ['-c', `exec env ${command.replace('127.0.0.1:4222', rehearsal.addressOf('nats', 4222))}`],
    {
      cwd: packageRoot,
      env: { ...shellEnv(), AGORA_CONFIG: config },
      extendEnv: false,
      reject: false,
    },
  );
  onTestFinished(async () => {
    runner.kill('SIGTERM');
    await runner;
  });
  await expect.poll(agents).toContain('hosted');
  await expectMatch(agora, 'hosted', 'centre');
});

test.each(SERVICE_NAMES)('%s stops cleanly', async (name) => {
  const result = await rehearsal.containers.get(name)!.stop();
  expect(result?.exitCode, String(result?.all)).toBe(0);
});
