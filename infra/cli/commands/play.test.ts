import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { gameSchema } from '#contracts';
import { scratchFolder } from '#harness/run';
import { createSandbox } from '#harness/sandbox';
import { type Stack, startStack } from '#harness/stack';
import { CLI_ENTRY } from '../../stack/services.ts';

const AGENTS = `
agents:
  left: { kind: command, command: [echo, "0"] }
  right: { kind: command, command: [echo, "6"] }
  mute: { kind: command, command: [sleep, "50"] }
  vague: { kind: command, command: [echo, "hmm"] }
  gated: { kind: command, command: [sh, -c, "until [ -e go ]; do sleep 0.1; done; echo 6"] }
`;

const LEFT_WINS = `
│ ·  ·  ·  ·  ·  ·  · │
│ ·  ·  ·  ·  ·  ·  · │
│[X] ·  ·  ·  ·  ·  · │
│[X] ·  ·  ·  ·  ·  O │
│[X] ·  ·  ·  ·  ·  O │
│[X] ·  ·  ·  ·  ·  O │
└─────────────────────┘
  0  1  2  3  4  5  6

left (X) wins with four in a row.`;

let stack: Stack;

beforeAll(async () => {
  stack = await startStack({
    agents: AGENTS,
    env: { AGORA_TOKEN: 'a-token-for-the-play-tests' },
    without: ['mongodb', 'analyst'],
  });
});

afterAll(() => stack?.stop());

function run(command: string[], env = {}) {
  return execa({
    env: { ...stack.env, ...env },
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
  })`${command}`;
}

function play(args: string[], env = {}) {
  return run([process.execPath, CLI_ENTRY, 'play', ...args], env);
}

/** `script` gives the command a terminal. BSD's takes its arguments differently. */
async function playInTerminal(args: string[], env = {}) {
  const command = ['sh', '-c', `"${process.execPath}" "${CLI_ENTRY}" play ${args.join(' ')}`];
  const script =
    process.platform === 'linux' ? ['-qec', command[2]!, '/dev/null'] : ['-q', '/dev/null', ...command];
  const { stdout } = await run(['script', ...script], { TERM: 'xterm-256color', ...env });
  return stdout.replaceAll('\r', '');
}

function pliesIn(output: string) {
  return [...output.matchAll(/^ply (\d+):/gm)].map(([, ply]) => Number(ply));
}

test('a pipe gets a plain line for each move, and then the board', async () => {
  const { stdout, exitCode } = await play(['left', 'right']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^left \(X\) against right \(O\)\n.*\nply 0: left \(X\) plays column 0/);
  expect(pliesIn(stdout)).toEqual([0, 1, 2, 3, 4, 5, 6]);
  expect(stdout).toContain(LEFT_WINS);
});

test('a terminal gets one board in colour, redrawn for every move', async () => {
  const output = await playInTerminal(['left', 'right']);
  const text = stripVTControlCharacters(output);
  expect(output).toContain('\x1b[31m[X]');
  expect(output).toContain('\x1b[2K');
  expect(new Set(pliesIn(text)).size).toBe(7);
  expect(text).toContain('right (O) is thinking…');
  expect(text).toContain(LEFT_WINS);
});

test('NO_COLOR leaves a terminal its board', async () => {
  const output = await playInTerminal(['left', 'right', '--opening', '0,6,0,6,0,6'], { NO_COLOR: '1' });
  expect(output).toContain(LEFT_WINS);
});

test('--json prints only the ended match, played with the given opening and timeout', async () => {
  const { stdout } = await play(['mute', 'left', '--json', '--opening', '3,3', '--timeout', '0.2']);
  expect(gameSchema.parse(JSON.parse(stdout))).toMatchObject({
    opening: [3, 3],
    reason: 'timeout',
    winner: 'left',
  });
});

test('rejected replies and the forfeit are shown', async () => {
  const { stdout } = await play(['vague', 'left']);
  expect(stdout).toContain('ply 0: vague (X) gave no move.');
  expect(stdout).toContain('left (O) wins by forfeit (invalid_reply).');
});

test('Ctrl+C cancels the match, and says so', async () => {
  const playing = play(['mute', 'left']);
  await once(playing.stdout, 'data');
  playing.kill('SIGINT');
  const { exitCode, stderr } = await playing;
  expect(exitCode).toBe(130);
  const [, id] = /The match is cancelled; `agora history (\S+)`/.exec(stderr)!;
  expect(await (await fetch(`${stack.url}/api/game/${id}`)).json()).toMatchObject({ status: 'cancelled' });
});

test.each([
  [['left', 'nobody'], {}, /nobody.*random/s, 64],
  [['left', 'right', '--opening', '9'], {}, /from 0 to 6/, 64],
  [['left', 'right', '--opening', '3;3'], {}, /such as 3,3,4/, 64],
  [['left', 'right', '--timeout', 'soon'], {}, /number of seconds/, 64],
  [['left', 'right', '--url', 'localhost:8080'], {}, /looks like http/, 64],
  [['left', 'right'], { AGORA_TOKEN: '' }, /Set AGORA_TOKEN/, 77],
])('%j with %j is refused with the remedy', async (args, env, remedy, exitCode) => {
  expect(await play(args, env)).toMatchObject({
    exitCode,
    stdout: '',
    stderr: expect.stringMatching(remedy),
  });
});

test('a stack that `agora up` did not start is found by AGORA_PORT or --url', async () => {
  const elsewhere = { AGORA_HOME: scratchFolder('home') };
  expect(await play(['left', 'right'], elsewhere)).toMatchObject({ exitCode: 0 });
  const named = await play(['left', 'right', '--url', `${stack.url}/`], { ...elsewhere, AGORA_PORT: '' });
  expect(named).toMatchObject({ exitCode: 0 });
});

test('with no stack, it says how to start one', async () => {
  const { exitCode, stderr } = await (await createSandbox()).agora('play', 'left', 'right');
  expect(exitCode).toBe(69);
  expect(stderr).toMatch(/does not answer at .*npm start/);
});

test('when the gateway is killed in mid-match, every move is still shown once', async () => {
  const playing = play(['left', 'gated']);
  let shown = '';
  playing.stdout.on('data', (chunk) => {
    shown += chunk;
  });
  await expect.poll(() => shown).toContain('ply 0');
  for (const pid of await stack.pids('gateway')) process.kill(pid, 'SIGKILL');
  await writeFile(join(stack.dir, 'go'), '');

  const { stdout, stderr } = await playing;
  expect(stderr).toContain('Reconnecting');
  expect(pliesIn(stdout)).toEqual([0, 1, 2, 3, 4, 5, 6]);
  expect(stdout).toContain(LEFT_WINS);
});
