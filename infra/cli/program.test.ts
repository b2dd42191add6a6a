/** What every command has in common, checked on all of them in this process. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { WriteStream } from 'node:tty';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { execa } from 'execa';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { problem } from '#contracts';
import { scratchFolder } from '#harness/run';
import { CLI_ENTRY } from '../stack/services.ts';
import { buildProgram, run } from './program.ts';
import { paint } from './terminal/text.ts';

/** These work on this machine's files and processes, and talk to no gateway. */
const LOCAL = ['init', 'up', 'down', 'status', 'doctor', 'backup', 'restore', 'serve', 'demo'];
/** These run until they are stopped, or play a show. */
const WITHOUT_RESULT = ['serve', 'mcp', 'demo'];

function walk(command: Command, path: string[] = []): { name: string; command: Command }[] {
  const below = command.commands.flatMap((each) => walk(each, [...path, each.name()]));
  return [{ name: path.join(' '), command }, ...below];
}

function helpOf(command: Command) {
  const help: string[] = [];
  command.configureOutput({ writeOut: (text) => help.push(text) }).outputHelp();
  return help.join('');
}

function examplesOf(command: Command) {
  const lines = /\nExamples:\n((?: {2}agora .*\n)+)/.exec(helpOf(command))?.[1]?.trim().split('\n') ?? [];
  return lines.map((line) =>
    [...line.matchAll(/"([^"]*)"|\S+/g)].slice(1).map(([word, quoted]) => quoted ?? word),
  );
}

/** The command that these words reach, which is not run. */
async function reachedBy(args: string[]) {
  const program = await buildProgram(args[0]);
  const reached: string[] = [];
  for (const { name, command } of walk(program)) {
    if (command.commands.length === 0)
      command.allowExcessArguments(false).action(() => void reached.push(name));
  }
  await program.parseAsync(args, { from: 'user' });
  return reached[0];
}

let refusal = 503;
let authorization: string | undefined;
const gateway = createServer((request, response) => {
  authorization = request.headers.authorization;
  if (refusal === 0) request.socket.destroy();
  else response.writeHead(refusal).end(JSON.stringify(problem(refusal, 'No\u001b[2J.')));
}).listen(0, '127.0.0.1');
await once(gateway, 'listening');
const url = `http://127.0.0.1:${(gateway.address() as AddressInfo).port}`;
const all = walk(await buildProgram());
const leaves = all.filter(({ command }) => command.commands.length === 0);

let signalListeners: NodeJS.SignalsListener[];
beforeEach(() => {
  signalListeners = process.listeners('SIGINT');
  for (const name of ['AGORA_TOKEN', 'AGORA_AGENT_TOKEN', 'AGORA_LOG_LEVEL']) vi.stubEnv(name, '');
  vi.stubEnv('AGORA_URL', url);
});

afterEach(() => {
  for (const added of process.listeners('SIGINT'))
    if (!signalListeners.includes(added)) process.off('SIGINT', added);
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

afterAll(() => {
  gateway.close().closeAllConnections();
  // `connect` raises it, which would slow the solver in the files that follow.
  setFlagsFromString('--wasm-tiering-budget=1800000');
});

async function agora(...args: string[]) {
  const [out, error] = (['log', 'error'] as const).map((name) =>
    vi.spyOn(console, name).mockReset().mockReturnValue(),
  );
  await run(args);
  const { exitCode } = process;
  process.exitCode = undefined;
  return { exitCode, stdout: out!.mock.calls.join('\n'), stderr: error!.mock.calls.join('\n') };
}

test.each(all)('agora $name has help, with examples that parse', async ({ name, command }) => {
  expect(command.description()).not.toBe('');
  expect(command.options.filter(({ description }) => !description)).toEqual([]);
  const examples = examplesOf(command);
  expect(examples.length).toBeGreaterThan(0);
  for (const args of examples) expect(await reachedBy(args)).toMatch(new RegExp(`^${name}`));
});

describe.each(leaves)('agora $name', ({ name, command }) => {
  const [example = []] = examplesOf(command);
  const hasResult = !WITHOUT_RESULT.includes(name);

  test('has the common options, and refuses an unknown one plainly', async () => {
    const has = (flag: string) => command.options.some(({ long }) => long === flag);
    const isRemote = !LOCAL.includes(name);
    expect(['--json', '--url', '--token-file'].map(has)).toEqual([hasResult, isRemote, isRemote]);

    const stderr = expect.stringMatching(/^error: unknown option '--xyzzy'\nAdd --help to see the usage\.$/);
    expect(await agora(...example, '--xyzzy')).toEqual({ exitCode: 64, stdout: '', stderr });
    const asJson = await agora(...example, '--xyzzy', '--json');
    expect([asJson.exitCode, JSON.parse(asJson.stderr).error.kind]).toEqual([64, 'usage']);
  });

  if (LOCAL.includes(name)) return;
  test('tells a stack that is away from one that refuses, in one line', async () => {
    const args = example.map((word) => (word.endsWith('.csv') ? join(scratchFolder('out'), 'rows') : word));
    refusal = 0;
    const stderr = expect.stringMatching(/^Agora does not answer at .*$/);
    expect(await agora(...args)).toEqual({ exitCode: 69, stdout: '', stderr });

    for (const [status, exitCode, kind] of [
      [0, 69, 'unreachable'],
      [400, 64, 'usage'],
      [401, 77, 'denied'],
      [500, 1, 'failed'],
    ] as const) {
      refusal = status;
      const result = await agora(...args, ...(hasResult ? ['--json'] : []));
      expect(result).toMatchObject({ exitCode, stdout: '', stderr: expect.not.stringMatching(/\p{Cc}/u) });
      if (hasResult)
        expect(JSON.parse(result.stderr)).toEqual({ error: { kind, message: expect.any(String) } });
    }
  });
});

test('--url and --token-file come before the variables', async () => {
  const file = join(scratchFolder('token'), 'token.txt');
  writeFileSync(file, '\uFEFFfrom-the-fïle\r\n');
  vi.stubEnv('AGORA_URL', `${url}/elsewhere`);
  vi.stubEnv('AGORA_TOKEN', 'from-the-shell');
  refusal = 0;
  expect((await agora('history', '--url', url, '--token-file', file)).stderr).toContain(`at ${url}. `);
  expect(authorization).toBe('Bearer from-the-fïle');
  writeFileSync(file, 'two\nlines');
  expect((await agora('history', '--token-file', file)).stderr).toBe(
    `${file} must hold only the token, on one line.`,
  );
});

test('only a terminal that has colours gets them, which NO_COLOR denies', () => {
  const painted = (env: object, isTTY = true) => {
    const hasColors = () => WriteStream.prototype.hasColors(16, { TERM: 'xterm-256color', ...env });
    return paint('red', 'X', { isTTY, hasColors } as NodeJS.WriteStream);
  };
  expect([painted({}), painted({ NO_COLOR: '1' }), painted({}, false)]).toEqual([
    '\u001b[31mX\u001b[39m',
    'X',
    'X',
  ]);
});

test('a reader that closes the pipe early causes no error', async () => {
  const help = execa(process.execPath, [CLI_ENTRY, '--help']);
  help.stdout.destroy();
  expect(await help).toMatchObject({ exitCode: 0, stderr: '' });
});
