import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI_NAMES } from '../moves/players/cli/index.ts';
import { agentOf, ask, KEY } from '../testing/agents.ts';
import { parseAgentsFile } from './agents-file.ts';
import { BOTS } from './built-in.ts';
import { checkAgents } from './check.ts';

const API = { kind: 'api', provider: 'openai', model: 'gpt-4o', api_key_env: 'OPENAI_API_KEY' };
const COMMAND = { kind: 'command', command: ['echo', '3'] };
const idOf = async (more = {}) => (await agentOf({ ...API, ...more }).identify()).config_id;

test.each([
  [{ temprature: 1 }, 'did you mean "temperature"'],
  [{ api_key: 'sk-pasted' }, 'did you mean "api_key_env"'],
  [{ price: { inptu: 1 } }, 'did you mean "input"'],
  [{ price: { input: 1 } }, 'needs both input and output'],
  [{ price: {} }, 'needs input and output, or call'],
  [{ price: { call: '$1' } }, 'plain number of dollars'],
  [{ concurrency: 0 }, 'from 1 to 1000'],
  [{ concurrency: 'many' }, 'from 1 to 1000'],
  [{ max_tokens: 1.5 }, 'whole number'],
  [{ provider: 'openai-compatible' }, 'base_url: is needed'],
  [{ base_url: 'https://reseller.example/v1', api_key_env: '' }, 'api_key_env: is needed'],
  [{ base_url: 'localhost:11434' }, 'http or https'],
  [{ prompt: '{bord}' }, 'unknown placeholder {bord}; did you mean {board}?'],
  [{ prompt: '{{board}}' }, 'single braces'],
])('%j is refused', (more, message) => {
  expect(() => agentOf({ ...API, ...more })).toThrow(message);
});

test.each(['sk-proj-abc', `gsk_${'aB3'.repeat(9)}`, 'AIzaSyA1_b2C3d4_E5f6G7_h8', 'abcdef01'.repeat(4)])(
  'the pasted key %s is refused, and not repeated',
  (api_key_env) => {
    expect(() => agentOf({ ...API, api_key_env })).toThrow(
      /^agora.yaml, line 1: agents.mine.api_key_env: must be the name of a variable, [^:]*that variable$/,
    );
  },
);

test.each(CLI_NAMES)("%s gets a reasoning model's time for its default model", (cli) => {
  expect(agentOf({ kind: 'cli', cli }).timeout_ms).toBe(600_000);
});

test('a BOM, CRLF and quoted numbers change nothing', () => {
  const clean = `agents:
  mine:
    kind: api
    provider: openai
    model: m
    temperature: 0.5
    max_tokens: 100
    concurrency: 2
    price: { input: 1.25, output: 10 }
    prompt: |
      {board}
      Move.
`;
  const odd = `\ufeff${clean.replace(/[\d.]*\d/g, '"$&"').replaceAll('\n', '\r\n')}`;
  expect(parseAgentsFile(odd, 'agora.yaml')).toEqual(parseAgentsFile(clean, 'agora.yaml'));
});

test('a missing key is named, and only where one is needed', async () => {
  expect(await agentOf(API).player.diagnose()).toContain('OPENAI_API_KEY is not set');
  expect(await agentOf(API, { OPENAI_API_KEY: `${KEY}\r\n` }).player.diagnose()).toBeNull();
  const local = { ...API, api_key_env: '', provider: 'openai-compatible', base_url: 'http://localhost:1/v1' };
  expect(await agentOf(local).player.diagnose()).toBeNull();
});

test.each([
  [{}, 60_000, undefined],
  [{ reasoning_effort: 'low' }, 600_000, undefined],
  [{ model: 'o3-mini' }, 600_000, undefined],
  [{ model: 'deepseek/deepseek-r1', timeout_ms: 5000 }, 5000, undefined],
  [{ base_url: 'https://172.32.0.1/v1' }, 60_000, undefined],
  [{ base_url: 'https://localhost.example/v1' }, 60_000, undefined],
  [{ base_url: 'http://127.0.0.1:8000/v1' }, 600_000, 'localhost:8000'],
  [{ base_url: 'http://[::1]:8000' }, 600_000, 'localhost:8000'],
  [{ base_url: 'http://host.docker.internal:8000' }, 600_000, 'localhost:8000'],
  [{ base_url: 'http://192.168.1.9:8000' }, 600_000, '192.168.1.9:8000'],
  [{ base_url: 'http://Studio.local:8000' }, 600_000, 'studio.local:8000'],
  [{ base_url: 'http://localhost:8000', concurrency: 4 }, 600_000, 'mine'],
  [{ base_url: 'http://localhost:8000', concurrency: 'unlimited' }, 600_000, undefined],
])('%j has %i ms, and its calls are counted under %s', (more, timeoutMs, name) => {
  const { timeout_ms, limit } = agentOf({ ...API, ...more });
  expect([timeout_ms, limit?.name]).toEqual([timeoutMs, name]);
});

test('config_id follows what decides play, and nothing else', async () => {
  const edits = { model: 'm', temperature: 0, reasoning_effort: 'low', max_tokens: 9, prompt: '{board}' };
  const changes = Object.entries({ ...edits, base_url: 'https://a.example/v1' });
  const ids = await Promise.all([idOf(), ...changes.map(([key, value]) => idOf({ [key]: value }))]);
  expect(new Set(ids).size).toBe(ids.length);
  expect(await idOf({ price: { call: 1 }, timeout_ms: 500, concurrency: 2, api_key_env: 'SESAME' })).toBe(
    ids[0],
  );
});

test('a command is priced by the call, and a built-in bot is free', async () => {
  expect((await ask(agentOf({ ...COMMAND, price: { call: 0.5 } }))).attempt.cost_usd).toBe(0.5);
  expect((await ask(agentOf(COMMAND))).attempt.cost_usd).toBeNull();
  expect((await ask(BOTS[0]!)).attempt.cost_usd).toBe(0);
  expect(() => agentOf({ ...COMMAND, price: { input: 1, output: 1 } })).toThrow('reports no tokens');
});

test('an agent has a price if it is given one, is in the price table, or reports its cost', () => {
  const entries = [
    { kind: 'cli', cli: 'claude' },
    { kind: 'cli', cli: 'codex', model: 'unlisted' },
    API,
    { ...API, model: 'unlisted' },
    { ...API, model: 'unlisted', price: { call: 0 } },
  ];
  expect(entries.map((entry) => agentOf(entry).has_price)).toEqual([true, false, true, false, true]);
});

test("a command's configuration holds no key", async () => {
  const command = [
    'bot',
    '--api-key',
    'hunter2',
    '--token=hunter2',
    'https://me:hunter2@a.example/x?k=hunter2',
  ];
  const env = { DEPTH: 8, API_KEY: 'hunter2', WORD: `\${SESAME}` };
  expect((await agentOf({ kind: 'command', command, env }).identify()).configuration).toMatchObject({
    command: ['bot', '--api-key', '[secret]', '--token=[secret]', 'https://a.example/x'],
    env: expect.toSatisfy((shown) => JSON.stringify(shown) === `{"DEPTH":"8","WORD":"\${SESAME}"}`),
  });
});

test('a key with no telling flag or prefix, or one in extra_body, is not published', async () => {
  const key = '9f2c47e1b08a4d6c93e5a1b7c0d2f846';
  const bot = await agentOf({
    kind: 'command',
    command: ['bot', '-k', key, 'alphabetanetwork2024model.bin'],
  }).identify();
  expect(bot.configuration.command).toEqual(['bot', '-k', '[secret]', 'alphabetanetwork2024model.bin']);
  const extra_body = { top_k: 20, upstream: { apiKey: 'short', id: key } };
  const { configuration } = await agentOf({ ...API, extra_body }).identify();
  expect(configuration.extra_body).toEqual({ top_k: 20, upstream: { apiKey: '[secret]', id: '[secret]' } });
});

test('200 agents with long prompts fit in an announcement', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'agora-agents-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const entries = Array.from({ length: 200 }, (_, index) => {
    const prompt = index % 50 === 0 ? `&long ${'棋'.repeat(8000)}` : '*long';
    return `  a${index}: { kind: api, provider: openai, model: m, prompt: ${prompt} }`;
  });
  const AGORA_CONFIG = join(folder, 'agora.yaml');
  writeFileSync(AGORA_CONFIG, `agents:\n${entries.join('\n')}`);
  const { agents } = await checkAgents({ AGORA_CONFIG, AGORA_DETECT_CLIS: 'false' });
  expect(agents.find(({ id }) => id === 'a7')?.configuration).toMatchObject({
    model: 'm',
    prompt: expect.stringContaining('abridged'),
  });
  expect(Buffer.byteLength(JSON.stringify(agents))).toBeLessThan(600_000);
});
