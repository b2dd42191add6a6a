import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scratchFolder } from '#testing/run';
import { parseAgentsFile } from '../../../services/agent-runner/agents/agents-file.ts';
import { readSettings } from '../../local/settings.ts';
import { type InitOptions, init } from './init.ts';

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
  const settings = readSettings({ PATH: folderWith({}), AGORA_CONFIG: file, ...env });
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
  await run();
  expect(loaded().agents).toEqual({});
  const uncommented = text().replace(/^( *)# (?=\w+:$| +\w+: )/gm, '$1');
  const { agents, squad } = parseAgentsFile(uncommented, 'agora.yaml');
  expect(Object.keys(agents)).toEqual(['mine', 'sonnet', 'gpt', 'flash', 'qwen', 'opus', 'rival']);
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
