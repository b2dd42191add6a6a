import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { MAX_REPLY_BYTES } from '#contracts';
import { scratchFolder } from '#harness/run';
import { pidsIn } from '../../process/testing/processes.ts';
import { type CommandSettings, commandPlayer } from './command.ts';
import { TOO_LONG } from './faults.ts';

function ask(script: string, settings: Partial<CommandSettings> = {}, signal = new AbortController().signal) {
  const player = commandPlayer({ command: ['sh', '-c', script], cwd: '/', env: {}, ...settings });
  return player.ask({ prompt: 'Your move.', moves: [3, 3, 4], signal });
}

afterEach(() => vi.unstubAllEnvs());

test('gets the prompt and the moves, and replies on stdout', async () => {
  expect(await ask('cat; echo " $AGORA_MOVES"; echo thinking >&2')).toEqual({
    reply: 'Your move. 3,3,4\n',
    stderr: 'thinking\n',
  });
});

test("inherits the runner's toolchain and none of its secrets", async () => {
  for (const name of ['NATS_URL', 'DATABASE_URL', 'AGORA_TOKEN', 'ANTHROPIC_API_KEY', 'GH_TOKEN']) {
    vi.stubEnv(name, 'runner-secret');
  }
  vi.stubEnv('VIRTUAL_ENV', '/venv');
  vi.stubEnv('LC_TIME', 'C');
  vi.stubEnv('TZ', 'UTC');
  const { reply } = await ask('env', { env: { DEPTH: '4', TZ: 'Asia/Tokyo' } });
  expect(reply).not.toContain('runner-secret');
  expect(reply.split('\n')).toEqual(
    expect.arrayContaining(['VIRTUAL_ENV=/venv', 'LC_TIME=C', 'DEPTH=4', 'TZ=Asia/Tokyo']),
  );
});

test('whatever it prints is a reply', async () => {
  expect(await ask('echo "Error: 429 Too Many Requests"')).not.toHaveProperty('fault');
});

test.each([
  ['echo "HTTP 429"; echo "HTTP 503" >&2; exit 1', 'The program exited with code 1.'],
  ['echo 3; kill -KILL $$', 'The program was killed by SIGKILL.'],
])('"%s" is its own failure', async (script, message) => {
  const { reply, fault } = await ask(script);
  expect(fault).toEqual({ kind: 'agent_error', message });
  expect(reply).not.toBe('');
});

test('endless output is stopped at the limit, which is not held against it', async () => {
  const { reply, fault } = await ask('yes 3');
  expect([reply.length, fault]).toEqual([MAX_REPLY_BYTES, TOO_LONG]);
});

test('a program that has gone is its own failure, whose path only the operator sees', async () => {
  const { fault, stderr } = await ask('', { command: ['/secret/bot'] });
  expect(fault).toEqual({ kind: 'agent_error', message: 'The program could not be started (ENOENT).' });
  expect(stderr).toContain('/secret/bot');
});

test('says what it has when aborted', async () => {
  const cwd = scratchFolder('agent');
  const controller = new AbortController();
  const response = ask('echo Hmm; echo $$ > pids; sleep 120', { cwd }, controller.signal);
  await pidsIn(join(cwd, 'pids'), 1);
  controller.abort();
  expect(await response).toEqual({ reply: 'Hmm\n', stderr: '' });
});

describe('diagnose', () => {
  const diagnose = (program: string, cwd: string, env = {}) =>
    commandPlayer({ command: [program], cwd, env }).diagnose();

  test('names a missing program or folder, but not where it is', async () => {
    expect(await diagnose('sh', '/')).toBeNull();
    expect(await diagnose('python9', '/')).toMatch(/^"python9" is not on the runner's PATH\. Install it/);
    expect(await diagnose('sh', '/secret/bots')).toMatch(/^Its folder "bots" does not exist\. Create it/);
  });

  test("looks in the agent's folder and on the agent's PATH", async () => {
    const cwd = scratchFolder('agent');
    writeFileSync(join(cwd, 'bot'), '#!/bin/sh\n');
    expect(await diagnose('./bot', cwd)).toMatch(/^"bot" is missing or not executable\. Run chmod/);
    chmodSync(join(cwd, 'bot'), 0o755);
    expect(await diagnose('./bot', cwd)).toBeNull();
    expect(await diagnose('bot', cwd, { PATH: '.' })).toBeNull();
  });
});
