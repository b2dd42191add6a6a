import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { scratchFolder } from '#harness/run';
import { parseAgentsFile } from '../../../services/agent-runner/catalog/agents-file.ts';
import { pickPort } from '../../stack/ports.ts';
import { readSettings } from '../../stack/settings.ts';
import { type InitOptions, init } from './init.ts';

const NO_OLLAMA = `127.0.0.1:${await pickPort()}`;

function folderWith(files: Record<string, string>) {
  const folder = scratchFolder('init');
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  return folder;
}

/** With nothing of this machine's environment, and a PATH that holds only what is given. */
function setUp(files: Record<string, string> = {}, env = {}) {
  const folder = folderWith(files);
  const file = join(folder, 'agora.yaml');
  const settings = readSettings({ PATH: folderWith({}), AGORA_CONFIG: file, OLLAMA_HOST: NO_OLLAMA, ...env });
  const text = () => readFileSync(file, 'utf8');
  return {
    folder,
    text,
    run: (options: InitOptions = {}) => init(settings, options),
    loaded: () => parseAgentsFile(text(), file),
  };
}

test('in an empty folder it writes a file that loads, and so does every example in it', async () => {
  const { run, text, loaded } = setUp();
  expect(await run()).toContain(`no Ollama answers at http://${NO_OLLAMA}`);
  expect(loaded().agents).toEqual({});
  const uncommented = text().replace(/^( *)# (?=[\w-]+:$| +\w+: )/gm, '$1');
  const { agents, squad } = parseAgentsFile(uncommented, 'agora.yaml');
  expect(Object.keys(agents)).toEqual([
    ...['mine', 'sonnet', 'gpt', 'flash', 'kimi', 'deepseek', 'gpt-oss', 'mistral'],
    ...['qwen', 'served', 'opus', 'rival'],
  ]);
  expect(squad.director.model).toBe('opus');
});

test('a key that is set gives a model, its value is never shown, and the schema beside the file accepts it', async () => {
  const { folder, run, text, loaded } = setUp(
    { 'bot.py': '' },
    { GOOGLE_API_KEY: 'dummy-value', OPENAI_API_KEY: ' ' },
  );
  const said = await run();
  expect(said).toContain('flash (GOOGLE_API_KEY)');
  expect(said + text() + (await run({ print: true, json: true }))).not.toContain('dummy-value');
  expect(Object.keys(loaded().agents)).toEqual(['bot', 'flash']);
  expect(loaded().squad.default.agent).toBe('flash');

  const [, path] = /^# yaml-language-server: \$schema=(.+)/.exec(text())!;
  const schema = JSON.parse(readFileSync(join(folder, path!), 'utf8'));
  expect(new AjvJsonSchemaValidator().getValidator(schema)(parse(text()))).toMatchObject({ valid: true });
});

test('bots are found by their name or by AGORA_MOVES, and get ids that load', async () => {
  const reads = 'AGORA_MOVES';
  const { run, loaded } = setUp({
    'my bot, #1: "é".py': '',
    'minimax.py': reads,
    'bot.js': '',
    'bot.py': '',
    '-bot.sh': '',
    '007.py': reads,
    'fast-bot': '#!/bin/sh',
    'bot-notes': 'Not a program',
    'test_bot.py': reads,
    'robots.py': '',
  });
  await run();
  const commands = Object.entries(loaded().agents).map(([id, agent]) => [
    id,
    'command' in agent && agent.command,
  ]);
  expect(Object.fromEntries(commands)).toEqual({
    '007': ['python3', '007.py'],
    bot: ['sh', './-bot.sh'],
    'bot-2': ['node', 'bot.js'],
    'bot-3': ['python3', 'bot.py'],
    'fast-bot': ['./fast-bot'],
    'minimax-2': ['python3', 'minimax.py'],
    'my-bot-1': ['python3', 'my bot, #1: "é".py'],
  });
});

/** `/api/tags` and `/api/show`, for models by name. Gives its OLLAMA_HOST. */
async function startOllamaList(models: Record<string, { capabilities?: string[]; remote_host?: string }>) {
  const server = createServer(async (request, response) => {
    const listed = Object.entries(models).map(([name, { remote_host }]) => ({ name, remote_host }));
    const isList = request.url === '/api/tags';
    response.end(
      JSON.stringify(
        isList ? { models: listed } : models[((await json(request)) as { model: string }).model],
      ),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test("Ollama's chat models get entries that load, and a local one with tools fills the squad", async () => {
  const [chat, tools] = [{ capabilities: ['completion'] }, { capabilities: ['completion', 'tools'] }];
  const OLLAMA_HOST = await startOllamaList({
    'big:120b-cloud': { ...tools, remote_host: 'https://ollama.com:443' },
    'mistral:latest': chat,
    'all-minilm:latest': { capabilities: ['embedding'] },
    'hf.co/someone/Qwen3-8B-GGUF:Q4_K_M': tools,
    '007:latest': chat,
    'old-chat:7b': {},
    'old-embed:latest': {},
  });
  const { run, loaded } = setUp({}, { OLLAMA_HOST });
  expect(await run()).toContain("Ollama's models: big-120b-cloud, mistral-ollama, ");
  const entry = (model: string) =>
    expect.objectContaining({ provider: 'ollama', model, base_url: `http://${OLLAMA_HOST}` });
  expect(loaded().agents).toEqual({
    'big-120b-cloud': entry('big:120b-cloud'),
    'mistral-ollama': entry('mistral:latest'),
    'Qwen3-8B-GGUF-Q4_K_M': entry('hf.co/someone/Qwen3-8B-GGUF:Q4_K_M'),
    '007': entry('007:latest'),
    'old-chat-7b': entry('old-chat:7b'),
  });
  expect(loaded().squad.default.agent).toBe('Qwen3-8B-GGUF-Q4_K_M');
});

test('CLIs are looked for only if that is allowed, and never run', async () => {
  const PATH = folderWith({ codex: '#!/bin/sh\n: > "$0.ran"', gemini: 'not executable' });
  const clisWith = async (env: object) =>
    JSON.parse(await setUp({}, { PATH, ...env }).run({ json: true })).found.clis;
  expect(await clisWith({})).toEqual(['codex']);
  expect(await clisWith({ AGORA_DETECT_CLIS: 'false' })).toBeNull();
  expect(existsSync(join(PATH, 'codex.ran'))).toBe(false);
});

test('a file that exists is replaced only by --force, which keeps every earlier one', async () => {
  const { folder, run, text } = setUp({ 'agora.yaml': '# mine' });
  await expect(run()).rejects.toThrow('--force');
  await run({ print: true });
  expect(readdirSync(folder)).toEqual(['agora.yaml']);
  expect(await run({ schemaOnly: true })).toContain('$schema=./agora.schema.json');
  expect(text()).toBe('# mine');
  await run({ force: true });
  expect(await run({ force: true })).toContain('agora.yaml.2.bak');
  expect(readFileSync(join(folder, 'agora.yaml.1.bak'), 'utf8')).toBe('# mine');
});
