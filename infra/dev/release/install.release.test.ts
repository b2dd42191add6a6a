/** Every way of getting Agora without Docker ends in a stack that plays, grades and chats; an install also runs the demo. */
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '#harness/run';
import { findNamespace } from '../../stack/bootstrap/offline.js';
import { installerEnv } from '../../stack/environment.ts';
import { pickPort } from '../../stack/ports.ts';
import { freshCheckout, shellEnv } from './testing/checkout.ts';
import { expectChat, expectDashboard, expectGradedReplay, expectMatch, statusOf } from './testing/visit.ts';

/** An install takes half a minute on two idle cores, and ten times as long beside the other suites. */
const START_TIMEOUT_MS = 500_000;
vi.setConfig({ testTimeout: 2 * START_TIMEOUT_MS });

const NOT_SHIPPED = /\.test\.|testing|fixtures|\.tsx?$|infra\/dev/;

/** Only what installing needs, since a runner inherits all that it is given, model keys included. */
function inFolder(cwd: string, env = {}) {
  const shell = shellEnv();
  const settings = Object.entries(shell).filter(([name]) =>
    /^(npm_config_|AGORA_|NODE_EXTRA_CA)/i.test(name),
  );
  return execa({
    cwd,
    extendEnv: false,
    env: { ...installerEnv(shell), ...Object.fromEntries(settings), ...env },
  });
}

async function expectWorkingStack(cwd: string, command: { up: string[]; agora: string[] }) {
  const port = await pickPort();
  const url = `http://127.0.0.1:${port}`;
  const run = inFolder(cwd, { AGORA_HOME: scratchFolder('home'), AGORA_PORT: String(port) });
  const up = run({ reject: false, all: true, forceKillAfterDelay: false })`${command.up}`;
  const stop = () => {
    up.kill('SIGTERM');
    return up;
  };
  onTestFinished(async ({ task }) => {
    const { all } = await stop();
    if (task.result?.state === 'fail') console.error(all);
  });

  const hasSettled = async () => up.exitCode !== null || (await statusOf(`${url}/readyz`)) === 200;
  await expect.poll(hasSettled, { timeout: START_TIMEOUT_MS }).toBe(true);
  await expectDashboard(url);
  const agora = async (...args: string[]) => (await run`${command.agora} ${args}`).stdout;
  await expectGradedReplay(url, await expectMatch(agora, 'minimax', 'random'));
  await expectChat(url);

  expect(await stop()).toMatchObject({ exitCode: 0, all: expect.stringContaining(`:${port}`) });
  expect(await statusOf(url)).toBeNull();
}

/** It needs no network, since the stack before it has installed the servers. */
async function expectSquadDemo(cwd: string, agora: string) {
  const run = inFolder(cwd, { AGORA_HOME: scratchFolder('home') });
  const { stdout } = await run`${[...(findNamespace() ?? []), agora]} demo squad --fast`;
  expect(stdout).toContain('Resuming from checkpoint');
  expect(stdout).toContain('The crash and the recovery were real.');
}

async function deadLinksIn(folder: string, files: string[]) {
  const dead: string[] = [];
  for (const page of files.filter((file) => file.endsWith('.md'))) {
    const links = (await readFile(join(folder, page), 'utf8')).matchAll(/\]\((?![a-z]+:)([^)#]+)/g);
    for (const [, link] of links) if (!files.includes(join(page, '..', link!))) dead.push(`${page}: ${link}`);
  }
  return dead;
}

/** Installs into the project, deletes the source, and tries what is left. */
async function expectWorkingInstall(project: string, spec: string, source: string) {
  await inFolder(project)`npm install --no-audit ${spec}`;
  await rm(source, { recursive: true });

  const files = await readdir(join(project, 'node_modules/agora'), { recursive: true });
  const own = files.filter((file) => !file.startsWith('node_modules'));
  expect(own).toEqual(
    expect.arrayContaining([
      'LICENSE',
      'dist/web/index.html',
      'dist/report/report.js',
      'infra/deploy/nats/nats.conf',
    ]),
  );
  expect(own.filter((file) => NOT_SHIPPED.test(file))).toEqual([]);
  expect(own).toEqual(expect.arrayContaining(['docs/guides/write-a-bot.md', 'examples/bot.py']));
  expect(await deadLinksIn(join(project, 'node_modules/agora'), own)).toEqual([]);

  const agora = join(project, 'node_modules/.bin/agora');
  await expectWorkingStack(project, { up: [agora, 'up'], agora: [agora] });
  await expectSquadDemo(project, agora);
}

// Installing packages is most of the cost here, so the tarball is packed in the clone that the first test
// installed, and goes into the project that the second filled with Agora's dependencies.
let clone: string;
let project: string;

beforeAll(async () => {
  clone = await freshCheckout();
  project = scratchFolder('project');
  await writeFile(join(project, 'package.json'), '{}');
});

test('npm start on a fresh clone', async () => {
  await expectWorkingStack(clone, { up: ['npm', 'start'], agora: ['npm', 'run', '--silent', 'agora', '--'] });
});

test('an install from a git URL', async () => {
  const checkout = await freshCheckout();
  const git = inFolder(checkout, { GIT_CONFIG_GLOBAL: '/dev/null' });
  await git`git init`;
  await git`git add --all`;
  await git`git -c user.name=Test -c user.email=test@example.com commit --message Release`;
  await expectWorkingInstall(project, `git+file://${checkout}`, checkout);
});

test('the tarball of npm pack, installed outside the checkout', async () => {
  const { stdout } = await inFolder(clone)`npm pack --silent`;
  const tarball = join(clone, stdout.split('\n').at(-1) ?? '');
  await rm(join(project, 'node_modules/agora'), { recursive: true, force: true });
  await expectWorkingInstall(project, `agora@file:${tarball}`, clone);
  expect(await readFile(join(project, 'package-lock.json'), 'utf8')).not.toContain('git+file');
});
