/** This runs with the SDK's tests, because it needs a working bubblewrap, which a user's machine may lack. */
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '#harness/run';
import { packageRoot } from '#kit';
import { sleeper } from '../testing/sleeper.ts';
import { findSandbox, runInSandbox, type Sandbox, type SandboxRun } from './sandbox.ts';
import { mountsHiding } from './sandbox-command.ts';

/** Stands for an Agora that is installed among the system's files. */
const INSTALLED_AT = '/usr/share/doc';

let sandbox: Sandbox;
beforeAll(async () => {
  const found = await findSandbox(
    mountsHiding([INSTALLED_AT, `${INSTALLED_AT}/bash`, '/']),
    process.env.PATH,
  );
  if (!found.ok) throw new Error(found.problem.detail);
  sandbox = found.value;
});

const run = (command: string, rest: Partial<SandboxRun> = {}) =>
  runInSandbox(sandbox, {
    command,
    files: new Map(),
    timeoutMs: 50_000,
    signal: new AbortController().signal,
    ...rest,
  });

test("a command sees none of the runner's files, variables or processes", async () => {
  vi.stubEnv('SOME_API_KEY', 'not-for-agents');
  const secret = join(scratchFolder('host'), 'secret');
  writeFileSync(secret, 'not-for-agents');
  const { output } = await run(`
    for path in ${secret} ${packageRoot} /etc/passwd /home /root /var /run /sys; do test -e $path && echo "sees $path"; done
    for path in / /usr/bin /dev ${INSTALLED_AT}; do test -w $path && echo "may write $path"; done
    ls -A ${INSTALLED_AT}
    grep -l node /proc/[0-9]*/comm
    tr '\\0' '\\n' < /proc/1/environ | cut -d= -f1 | sort | xargs
    grep CapEff /proc/self/status
    pwd > /dev/stderr`);
  expect(readdirSync(INSTALLED_AT)).not.toEqual([]);
  expect(output).toBe('LANG PATH PWD\nCapEff:\t0000000000000000\n/mission\n');
});

test("a command cannot reach a server on the runner's loopback", async () => {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const result = await run(`echo hello > /dev/tcp/127.0.0.1/${(server.address() as AddressInfo).port}`);
  expect(result).toMatchObject({ exitCode: 1, output: expect.stringContaining('refused') });
});

test('what a command leaves running ends with it, and its last words are kept', async () => {
  const { command, isRunning } = sleeper();
  const result = await run(`${command} & seq 20000; exit 3`);
  expect(result).toMatchObject({ exitCode: 3, output: expect.stringMatching(/20000\n$/), remarks: [] });
  expect(isRunning()).toBe(false);
});

test.each([
  ['time', 'sleep 50', { timeoutMs: 100 }, /ran for more than 100 ms/],
  ['output', 'head -c 5000000 /dev/zero', {}, /printed more than/],
  [
    'memory',
    'for n in 1 2 3; do (head -c 8M /dev/zero; sleep 50) | tail & done; wait',
    { maxMemoryBytes: 20e6 },
    /of memory/,
  ],
])('a command is stopped at the limit of %s', async (_, command, limits, failure) => {
  expect(await run(command, limits)).toMatchObject({ failure: expect.stringMatching(failure) });
});

test('its folders fill up', async () => {
  const { output } = await run('fallocate -l 60M a && fallocate -l 60M b; rm a b');
  expect(output).toContain('No space left');
});

test('a command ends on the signal', async () => {
  const { command, isRunning } = sleeper();
  const lease = new AbortController();
  const result = run(command, { signal: lease.signal });
  await expect.poll(isRunning).toBe(true);
  lease.abort();
  expect(await result).toHaveProperty('failure');
  await expect.poll(isRunning).toBe(false);
});

test('a command ends with a runner that is killed', async () => {
  const { command, isRunning } = sleeper();
  const built = join(packageRoot, 'dist/services/agent-runner/squad/tools/shell/sandbox.js');
  const program = `
    const { runInSandbox } = await import(${JSON.stringify(built)});
    const run = { command: '${command} & sleep 50', files: new Map(), timeoutMs: 50000, signal: new AbortController().signal };
    await runInSandbox(${JSON.stringify(sandbox)}, run);`;
  const runner = execa(process.execPath, ['--input-type=module', '--eval', program], { reject: false });
  await expect.poll(isRunning).toBe(true);
  runner.kill('SIGKILL');
  await expect.poll(isRunning).toBe(false);
});
