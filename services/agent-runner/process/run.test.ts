import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_STDERR_BYTES } from '#contracts';
import { scratchFolder } from '#harness/run';
import { type ProcessRequest, runProcess } from './run.ts';
import { isRunning, pidsIn, STRAGGLERS } from './testing/processes.ts';

function run(script: string, request: Partial<ProcessRequest> = {}) {
  return runProcess({
    command: ['sh', '-c', script],
    cwd: '/',
    env: { PATH: process.env.PATH! },
    input: '',
    signal: new AbortController().signal,
    maxStdoutBytes: 1000,
    ...request,
  });
}

test('gives the input on stdin, and keeps stdout, stderr and the exit code apart', async () => {
  const cwd = scratchFolder('agent');
  expect(await run('cat; pwd >&2; exit 3', { cwd, input: 'é\n' })).toEqual({
    ending: { kind: 'exited', code: 3 },
    stdout: 'é\n',
    stderr: `${realpathSync(cwd)}\n`,
  });
});

test('adds nothing to the environment but its marker', async () => {
  const { stdout } = await run('', { command: ['/usr/bin/env'], env: { ONLY: 'this' } });
  expect(stdout).toMatch(/^ONLY=this\nAGORA_PROCESS_TREE=\S+\n$/);
});

test('a program need not read its input', async () => {
  const result = await run('exec <&-; echo 3', { input: 'x'.repeat(4_000_000) });
  expect(result).toMatchObject({ ending: { kind: 'exited', code: 0 }, stdout: '3\n' });
});

test('names the signal that killed a program', async () => {
  expect((await run('kill -USR2 $$')).ending).toEqual({ kind: 'killed', signal: 'SIGUSR2' });
});

test('starts nothing once aborted', async () => {
  const result = await run('echo ran', { signal: AbortSignal.abort() });
  expect(result).toEqual({ ending: { kind: 'stopped' }, stdout: '', stderr: '' });
});

test.each([
  ['a missing program', { command: ['no-such-program'] }, 'ENOENT'],
  ['a missing folder', { cwd: '/no/such/folder' }, 'ENOENT'],
  ['a file that is not executable', { command: ['/etc/passwd'] }, 'EACCES'],
] as const)('%s is unstartable', async (_, request, code) => {
  expect((await run('', request)).ending).toEqual({ kind: 'unstartable', code });
});

describe('output', () => {
  test('may fill the cap exactly', async () => {
    const result = await run('printf abcd', { maxStdoutBytes: 4 });
    expect(result).toMatchObject({ ending: { kind: 'exited', code: 0 }, stdout: 'abcd' });
  });

  test('is cut between characters', async () => {
    const result = await run('cat', { input: 'aé€', maxStdoutBytes: 5 });
    expect(result).toMatchObject({ ending: { kind: 'overflowed' }, stdout: 'aé' });
  });

  test('on stderr keeps its end, and never ends the program', async () => {
    const { ending, stderr } = await run('cat >&2', { input: `${'€'.repeat(500_000)}the end!` });
    expect(ending).toEqual({ kind: 'exited', code: 0 });
    expect(stderr).toBe(`${'€'.repeat(Math.floor((MAX_STDERR_BYTES - 8) / 3))}the end!`);
  });
});

describe('the whole process tree ends', () => {
  async function startTree(finale: string, request: Partial<ProcessRequest> = {}) {
    const cwd = scratchFolder('agent');
    const script = [...STRAGGLERS, 'until [ -e go ]; do sleep 0.02; done', finale].join('\n');
    const result = run(script, { cwd, ...request });
    const pids = await pidsIn(join(cwd, 'pids'), STRAGGLERS.length);
    expect(pids.filter(isRunning)).toEqual(pids);
    return { result, survivors: () => pids.filter(isRunning), go: () => writeFileSync(join(cwd, 'go'), '') };
  }

  test.each([
    ['when the program exits', 'echo 3', { kind: 'exited', code: 0 }],
    ['when it writes too much', 'yes', { kind: 'overflowed' }],
    ['at the line that it was to stop at', 'echo stop; sleep 120', { kind: 'stopped' }],
  ])('%s', async (_, finale, ending) => {
    const tree = await startTree(finale, { stopAtLine: (line) => line === 'stop' });
    tree.go();
    expect((await tree.result).ending).toEqual(ending);
    await expect.poll(tree.survivors).toEqual([]);
  });

  test('on an abort, and no other tree does', async () => {
    const controller = new AbortController();
    const [aborted, other] = await Promise.all([startTree('', { signal: controller.signal }), startTree('')]);
    controller.abort();
    expect((await aborted.result).ending).toEqual({ kind: 'stopped' });
    await expect.poll(aborted.survivors).toEqual([]);
    expect(other.survivors()).toHaveLength(STRAGGLERS.length);
    other.go();
    await other.result;
  });
});

test('answers even if a descendant that cannot be traced holds stdout open', async () => {
  const vanish = `const child = child_process.spawn('/bin/sleep', ['120'], { detached: true, env: {}, stdio: 'inherit' });
    child.unref();
    process.stdout.write(String(child.pid));`;
  const { ending, stdout } = await run('', { command: [process.execPath, '-e', vanish] });
  expect(stdout).toMatch(/^[1-9]\d+$/);
  onTestFinished(() => void process.kill(Number(stdout), 'SIGKILL'));
  expect(ending).toEqual({ kind: 'exited', code: 0 });
});
