import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { ConfigError, decodeText } from '#kit';
import { SEEDED } from '../../../contracts/testing/fixtures.ts';
import { parseAgentsFile } from './agents-file.ts';
import { checkAgents } from './check.ts';

const folder = mkdtempSync(join(tmpdir(), 'agora-agents-'));
afterAll(() => rmSync(folder, { recursive: true }));

const CLEAN = `agents:
  mine:
    kind: command
    command: [sh, bot.sh, 1.10, calls.log]
    timeout_ms: 5000
    files: ["*.weights"]
    env: { DEPTH: 007, API_KEY: "\${MY_KEY}" }
`;

async function load(content: string | Buffer, env: Record<string, string> = {}) {
  writeFileSync(join(folder, 'agora.yaml'), content);
  const { problem, agents } = await checkAgents({
    AGORA_CONFIG: join(folder, 'agora.yaml'),
    AGORA_DETECT_CLIS: 'false',
    MY_KEY: 'one',
    ...env,
  });
  return problem ?? agents.find((agent) => agent.id === 'mine');
}

test('values are what was typed', () => {
  expect(parseAgentsFile(CLEAN, 'agora.yaml').agents.mine).toMatchObject({
    command: ['sh', 'bot.sh', '1.10', 'calls.log'],
    timeout_ms: 5000,
    env: { DEPTH: '007' },
  });
});

test.each([
  ['a BOM', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['no-break spaces', CLEAN.replaceAll(/(?<!\{) (?!\})/g, '\u00a0')],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['a comment in Windows-1252', Buffer.from(`# caf\xe9 \x80\n${CLEAN}`, 'latin1')],
  ['quoted numbers', CLEAN.replace('5000', '"5000"').replace('1.10', "'1.10'")],
  ['a header, comments and a blank key', `---\n# mine\nversion: 1\n${CLEAN}    cwd:\n\n`],
  ['a merge key', `${CLEAN.replace('mine:', 'base: &base')}  mine: { <<: *base }`],
])('a file with %s reads like a clean one', async (_name, content) => {
  const clean = await load(CLEAN);
  expect(clean).toMatchObject({ timeout_ms: 5000, problem: null });
  expect(await load(content)).toEqual(clean);
});

test.each(['', '# nothing yet\n', 'agents:\n  # none\n'])('%j holds no agents', (source) => {
  expect(parseAgentsFile(source, 'agora.yaml').agents).toEqual({});
});

test.each([
  [CLEAN.replace('agents', 'agent'), 'line 1: agent: unknown key; did you mean "agents"?'],
  [
    CLEAN.replace('timeout_ms', 'timeout'),
    'line 5: agents.mine.timeout: unknown key; did you mean "timeout_ms"?',
  ],
  [
    CLEAN.replace('5000', '5s'),
    'line 5: agents.mine.timeout_ms: a move timeout is a whole number of milliseconds',
  ],
  [
    CLEAN.replace('kind: command', 'kind: script'),
    'line 3: agents.mine.kind: needs a kind, one of command, cli',
  ],
  [CLEAN.replace(/\[sh.*/, 'sh bot.sh'), 'line 4: agents.mine.command: must be a list'],
  [CLEAN.replace(/ +command: .*\n/, ''), 'line 2: agents.mine.command: must be a list'],
  [CLEAN.replace('mine', 'my bot'), 'line 2: agents.my…: an agent id is'],
  [CLEAN.replace('DEPTH: 007', 'TOKEN:sk-123'), "line 7: agents.mine.env.TOKEN…: is not a variable's name"],
  [CLEAN.replace('mine', 'minimax'), 'line 2: agents.minimax: is the name of a built-in agent'],
  [`${CLEAN}  mine: { kind: cli, cli: claude }`, 'line 8: Map keys must be unique'],
  [
    `${CLEAN}  other: { kind: cli, cli: clod }`,
    'line 8: agents.other.cli: must be one of claude, gemini, copilot, codex',
  ],
  [CLEAN.replace('    kind', '\tkind'), 'line 3: Tabs are not allowed'],
  [`version: 2\n${CLEAN}`, 'line 1: version: must be 1'],
])('a wrong file is refused with its line and field (%#)', async (source, message) => {
  expect(await load(source)).toContain(`agora.yaml, ${message}`);
});

test('a file that AGORA_CONFIG names must exist', async () => {
  expect(await load(CLEAN, { AGORA_CONFIG: join(folder, 'absent.yaml') })).toContain('does not exist');
});

test('an agent whose variable is not set says so', async () => {
  expect(await load(CLEAN, { MY_KEY: '' })).toMatchObject({
    problem: expect.stringContaining('MY_KEY, which is not set'),
  });
});

test('a damaged file is read or refused with a line, and never crashes the reader', () => {
  fc.assert(
    fc.property(
      fc.nat(CLEAN.length),
      fc.nat(20),
      fc.string({ unit: fc.constantFrom(...':-[]{}&*!|>"#\n\t x') }),
      (at, cut, junk) => {
        try {
          parseAgentsFile(CLEAN.slice(0, at) + junk + CLEAN.slice(at + cut), 'agora.yaml');
        } catch (error) {
          expect(error).toBeInstanceOf(ConfigError);
          expect(String(error)).toMatch(/line \d+/);
        }
      },
    ),
    SEEDED,
  );
});

describe('config_id', () => {
  const idOf = async (source = CLEAN, env = {}) =>
    ((await load(source, env)) as { config_id: string }).config_id;

  test.each(['bot.sh', 'net.weights'])('follows %s', async (file) => {
    const before = await idOf();
    writeFileSync(join(folder, file), 'echo 3');
    expect(await idOf()).not.toBe(before);
  });

  test('follows the settings', async () => {
    expect(await idOf(CLEAN.replace('007', '8'))).not.toBe(await idOf());
  });

  test('ignores keys, the timeout, and files that the bot writes', async () => {
    const before = await idOf();
    writeFileSync(join(folder, 'calls.log'), '1');
    expect(await idOf(CLEAN.replace('5000', '9000'), { MY_KEY: 'two' })).toBe(before);
  });
});

test('a prompt saved in Windows-1252 is refused with its line, and a comment is not', () => {
  const read = (entry: string) =>
    parseAgentsFile(decodeText(Buffer.from(`agents:\n  a: ${entry}`, 'latin1')), 'agora.yaml');
  expect(() => read('{ kind: cli, cli: claude, prompt: "À toi {board}" }')).toThrow(
    'line 2: agents.a.prompt: holds bytes that are not UTF-8',
  );
  expect(read('{ kind: cli, cli: claude } # À toi').agents).toHaveProperty('a');
});
