/** The real bootstrap and npm scripts, in a project so small that installing and building it takes a second. */
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readFile, readlink, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { packageRoot } from '#kit';

const BUILD = `
  import 'build-tool';
  import { appendFileSync, cpSync } from 'node:fs';
  console.log('noise from the build');
  appendFileSync('builds.log', process.env.NODE_ENV + '\\n');
  cpSync('infra/cli', 'dist/infra/cli', { recursive: true });`;

let project: string;

async function write(files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(project, path)), { recursive: true });
    await writeFile(join(project, path), text);
  }
}

function npm(args: string[], env = {}) {
  const options = { cwd: project, reject: false, extendEnv: false };
  return execa('npm', ['--silent', '--offline', ...args], {
    ...options,
    env: { PATH: process.env.PATH, HOME: project, ...env },
  });
}

async function builds() {
  const log = await readFile(join(project, 'builds.log'), 'utf8').catch(() => '');
  return log.split('\n').filter(Boolean);
}

beforeEach(async () => {
  project = await mkdtemp(join(tmpdir(), 'agora-bootstrap-'));
  const { scripts, engines, files } = JSON.parse(await readFile(join(packageRoot, 'package.json'), 'utf8'));
  for (const path of ['bootstrap', 'process/lock.js', 'process/identity.js']) {
    await cp(join(import.meta.dirname, '..', path), join(project, 'infra/stack', path), { recursive: true });
  }
  await write({
    'package.json': JSON.stringify({
      ...{ name: 'small', version: '1.0.0', type: 'module', engines, files },
      scripts: { ...scripts, build: 'node build.js' },
      devDependencies: { 'build-tool': 'file:tool' },
    }),
    'tool/package.json': '{ "name": "build-tool", "version": "1.0.0" }',
    'tool/index.js': '',
    'build.js': BUILD,
    'infra/cli/main.js': 'console.log(JSON.stringify(process.argv.slice(2)));',
  });
  await npm(['install', '--package-lock-only', '--ignore-scripts']);
});

afterEach(() => rm(project, { recursive: true, force: true }));

test('a fresh clone is installed and built once, even under NODE_ENV=production, with nothing on stdout', async () => {
  const first = await npm(['start', '--', '--runners', '2'], { NODE_ENV: 'production' });
  expect(first.stdout).toBe('["up","--runners","2"]');
  expect(first.stderr).toMatch(/Installing packages….*Building….*noise from the build/s);

  const second = await npm(['run', 'agora', '--', 'status', '--json']);
  expect(second).toMatchObject({ stdout: '["status","--json"]', stderr: '' });
  expect(await builds()).toEqual(['production']);
});

test('an edited source is built again, and an edited test is not', async () => {
  await npm(['start']);
  await write({ 'infra/cli/main.test.ts': '' });
  await npm(['start']);
  expect(await builds()).toHaveLength(1);

  await write({ 'infra/cli/main.js': 'process.exitCode = 7;' });
  expect(await npm(['start'])).toMatchObject({ exitCode: 7 });
});

test('a changed lockfile is installed again', async () => {
  await npm(['start']);
  await write({ 'tool/package.json': '{ "name": "build-tool", "version": "2.0.0" }' });
  const lockfile = JSON.parse(await readFile(join(project, 'package-lock.json'), 'utf8'));
  lockfile.packages.tool.version = '2.0.0';
  await write({ 'package-lock.json': JSON.stringify(lockfile) });
  expect((await npm(['start'])).stderr).toContain('Installing packages');
});

test('a failed build runs nothing, and is tried again', async () => {
  await write({ 'build.js': 'process.exit(1);' });
  expect(await npm(['start'])).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('Building failed'),
  });
  await write({ 'build.js': BUILD });
  expect((await npm(['start'])).stdout).toBe('["up"]');
});

test('the lock of a killed command is no obstacle', async () => {
  const killed = execa('true');
  await killed;
  await mkdir(join(project, '.bootstrap-lock'));
  await symlink(JSON.stringify({ pid: killed.pid, started: 'earlier' }), join(project, '.bootstrap-lock/1'));
  expect((await npm(['start'])).stdout).toBe('["up"]');
});

test('commands started side by side share one build', async () => {
  const results = await Promise.all([npm(['start']), npm(['start'])]);
  expect(results.map((result) => result.stdout)).toEqual(['["up"]', '["up"]']);
  expect(await builds()).toHaveLength(1);
});

test('a signal to npm reaches the command', async () => {
  await write({
    'infra/cli/main.js': `
      const alive = setTimeout(() => {}, 30_000);
      process.on('SIGTERM', () => { console.log('stopping'); clearTimeout(alive); });
      console.log('up');`,
  });
  const running = npm(['start']);
  await once(running.stdout, 'data');
  running.kill('SIGTERM');
  expect((await running).stdout).toBe('up\nstopping');
});

test('a signal during the build ends the build too', async () => {
  await write({
    'build.js': `import('node:fs').then((fs) => fs.writeFileSync('builds.log', 'begun')); setTimeout(() => {}, 90_000);`,
  });
  const running = npm(['start']);
  await expect.poll(builds).toEqual(['begun']);
  running.kill('SIGTERM');
  // The build shares our stderr, so this settles only once the build is gone.
  expect((await running).stderr).toContain('Building was interrupted');
  expect(await readlink(join(project, '.bootstrap-lock/2'))).toBe('released');
});

test('npm install builds, unless it was told to leave the build tools out', async () => {
  expect(await npm(['ci', '--omit=dev'])).toMatchObject({ exitCode: 0 });
  expect(await builds()).toHaveLength(0);
  await npm(['install']);
  await npm(['start']);
  expect(await builds()).toHaveLength(1);
});

test('npm pack leaves out what an earlier build left behind', async () => {
  await write({ 'dist/deleted.js': '' });
  const [{ files }] = JSON.parse((await npm(['pack', '--dry-run', '--json'])).stdout);
  expect(files.map((file: { path: string }) => file.path)).toEqual([
    'dist/infra/cli/main.js',
    'package.json',
  ]);
});

test('too old a Node is told what to do', async () => {
  const manifest = JSON.parse(await readFile(join(project, 'package.json'), 'utf8'));
  await write({ 'package.json': JSON.stringify({ ...manifest, engines: { node: '>=100.1' } }) });
  expect(await npm(['start'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('needs Node 100.1 or later'),
  });
});
