import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { packageRoot } from '#kit';
import { removeAbandonedFolders } from './scratch.ts';
import { isRunning, pidsIn, STRAGGLERS } from './testing/processes.ts';

/** Runs `body` in a process of its own, which stands in for a runner and has its own temporary folder. */
function startRunner(body: string, maxOpenFiles = 1024) {
  const cwd = scratchFolder('agent');
  const temp = scratchFolder('agent');
  const source = `
    import { runnerImport } from 'vite';
    const resolve = { conditions: ['agora-source', 'node'] };
    const { module } = await runnerImport('./services/agent-runner/process/index.ts', { environments: { inline: { resolve } } });
    const { runProcess, withScratchFolder } = module;
    const run = (script) => runProcess({
      command: ['sh', '-c', script], cwd: ${JSON.stringify(cwd)}, env: { PATH: process.env.PATH },
      input: '', signal: new AbortController().signal, maxStdoutBytes: 1000,
    });
    ${body}`;
  const node = [process.execPath, '--input-type=module', '-e', source];
  const runner = execa('sh', ['-c', `ulimit -n ${maxOpenFiles}; exec "$@"`, 'sh', ...node], {
    cwd: packageRoot,
    env: { TMPDIR: temp },
    detached: true,
    reject: false,
  });
  onTestFinished(() => void runner.kill('SIGKILL'));
  const scratchFolders = () => readdirSync(temp).filter((name) => name.startsWith('agora-call-'));
  return { runner, pidFile: join(cwd, 'pids'), scratchFolders };
}

const RUN_TREE = `await withScratchFolder(() => run(${JSON.stringify([...STRAGGLERS, 'wait'].join('\n'))}));`;

test.each([
  ['the runner', (pid: number) => pid],
  ["the runner's process group", (pid: number) => -pid],
])('kill -9 of %s ends its agents, removes their folders and leaves no reaper', async (_, targetOf) => {
  const { runner, pidFile, scratchFolders } = startRunner(RUN_TREE);
  const agents = await pidsIn(pidFile, STRAGGLERS.length);
  const children = (await execa('pgrep', ['-P', String(runner.pid)], { lines: true })).stdout.map(Number);
  expect(children).toHaveLength(2);
  expect(scratchFolders()).toHaveLength(1);

  process.kill(targetOf(runner.pid!), 'SIGKILL');

  await expect.poll(() => [...agents, ...children].filter(isRunning)).toEqual([]);
  expect(scratchFolders()).toEqual([]);
});

test('a reaper that was killed is replaced', async () => {
  const { runner, pidFile } = startRunner(`
    const { stdout } = await run('pgrep -P $PPID | grep -vx $$');
    await run('kill -9 ' + stdout + 'while kill -0 ' + stdout + 'do sleep 0.02; done');
    ${RUN_TREE}`);
  const agents = await pidsIn(pidFile, STRAGGLERS.length);
  runner.kill('SIGKILL');
  await expect.poll(() => agents.filter(isRunning)).toEqual([]);
});

test('the reaper does not keep a finished runner alive', async () => {
  const { runner, scratchFolders } = startRunner(`await withScratchFolder(() => run('true'));`);
  expect(await runner).toMatchObject({ exitCode: 0, stderr: '' });
  expect(scratchFolders()).toEqual([]);
});

test('a runner with no file descriptors left blames itself, and lives on', async () => {
  const { runner } = startRunner(
    `const { openSync, closeSync } = await import('node:fs');
    await run('true');
    const held = [];
    try { for (;;) held.push(openSync('/dev/null')); } catch {}
    const failure = await run('true').catch((error) => error.message);
    held.forEach((descriptor) => closeSync(descriptor));
    console.log(failure, (await run('printf recovered')).stdout);`,
    256,
  );
  expect(await runner).toMatchObject({
    stdout: expect.stringMatching(/^This runner could not start a process\..* recovered$/),
    stderr: '',
  });
});

test('old scratch folders are removed, and nothing else', async () => {
  const root = scratchFolder('agent');
  const [abandoned, inUse, foreign] = ['agora-call-0123456789ab-old', 'agora-call-0123456789ab-new', 'other'];
  for (const name of [abandoned, inUse, foreign]) mkdirSync(join(root, name));
  for (const name of [abandoned, foreign]) utimesSync(join(root, name), 0, 0);
  await removeAbandonedFolders(root);
  expect(readdirSync(root).sort()).toEqual([inUse, foreign]);
});
