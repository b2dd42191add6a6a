/** Finds bots, model keys, Ollama models and agent CLIs. It runs none of them, and records only keys' names. */
import { constants } from 'node:fs';
import { access, readdir, readFile, stat } from 'node:fs/promises';
import { extname, join, parse } from 'node:path';
import { parseEnv } from '#kit';
import {
  CLI_NAMES,
  catalogConfigSchema,
  findProgram,
  PROVIDER_DEFAULTS,
  PROVIDER_NAMES,
  RESERVED_IDS,
} from '../../../services/agent-runner/admin.ts';
import { HOSTED_MODELS, type HostedProvider, isHosted } from './models.ts';
import { type OllamaModel, ollamaModels, ollamaUrl } from './ollama.ts';

const MAX_BOTS = 20;
const MAX_CANDIDATES = 500;
const MAX_BOT_BYTES = 1024 * 1024;
const MAX_ID_LENGTH = 60;

const INTERPRETERS: Record<string, string> = {
  '.py': 'python3',
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
  '.rb': 'ruby',
  '.sh': 'sh',
};
const BOT_NAME = /(^|[\W_]|my)bot(\d|[\W_]|$)/i;
const TEST_NAME = /(^|[\W_])(test|spec)s?([\W_]|$)/i;

/** Ids that the template's examples use. Found agents avoid them, so that uncommenting an example causes no clash. */
const EXAMPLE_IDS = [...Object.values(HOSTED_MODELS).map(({ id }) => id), 'qwen', 'served', 'opus', 'rival'];

export interface Survey {
  bots: { id: string; file: string; command: string[] }[];
  keys: { provider: HostedProvider; variable: string }[];
  /** `url` is null if OLLAMA_HOST is not a plain HTTP address. `models` is null if no Ollama answers. */
  ollama: { url: string | null; models: (OllamaModel & { id: string })[] | null };
  /** The agent CLIs that were found, or null if AGORA_DETECT_CLIS is false. */
  clis: string[] | null;
}

export async function survey(folder: string, env: NodeJS.ProcessEnv): Promise<Survey> {
  const keys = PROVIDER_NAMES.filter(isHosted).flatMap((provider) => {
    const variable = PROVIDER_DEFAULTS[provider].keyVariables.find((name) => env[name]?.trim());
    return variable ? [{ provider, variable }] : [];
  });
  const mayLook = parseEnv(catalogConfigSchema, env).AGORA_DETECT_CLIS;
  const taken = new Set<string>([...RESERVED_IDS, ...CLI_NAMES, ...EXAMPLE_IDS]);
  return {
    bots: await findBots(folder, taken),
    keys,
    ollama: await findOllama(env, taken),
    clis: mayLook ? await findClis(folder, env) : null,
  };
}

async function findOllama(env: NodeJS.ProcessEnv, taken: Set<string>): Promise<Survey['ollama']> {
  const url = ollamaUrl(env);
  const found = url === null ? null : await ollamaModels(url);
  const models = found?.map((each) => {
    const name = each.model.replace(/^.*\/|:latest$/g, '');
    return { id: freeId(taken.has(name) ? `${name}-ollama` : name, taken), ...each };
  });
  return { url, models: models ?? null };
}

async function findClis(folder: string, { PATH }: NodeJS.ProcessEnv): Promise<string[]> {
  const paths = await Promise.all(CLI_NAMES.map((name) => findProgram(name, folder, PATH)));
  return CLI_NAMES.filter((_, index) => paths[index]);
}

async function findBots(folder: string, taken: Set<string>): Promise<Survey['bots']> {
  const files = (await readdir(folder)).filter(
    (file) => extname(file) in INTERPRETERS || extname(file) === '',
  );
  const bots: Survey['bots'] = [];
  for (const file of files.sort().slice(0, MAX_CANDIDATES)) {
    // Skip a file that cannot be read or executed.
    const command = await commandOf(folder, file).catch(() => null);
    if (command) bots.push({ id: freeId(parse(file).name, taken), file, command });
  }
  return bots.slice(0, MAX_BOTS);
}

/** Returns the command that runs a bot, or null. A bot has "bot" in its name, or is a script that reads AGORA_MOVES. */
async function commandOf(folder: string, file: string): Promise<string[] | null> {
  const path = join(folder, file);
  const stats = await stat(path);
  if (!stats.isFile() || file.startsWith('.') || TEST_NAME.test(file)) return null;
  const interpreter = INTERPRETERS[extname(file)];
  const isBot =
    BOT_NAME.test(file) ||
    (interpreter && stats.size <= MAX_BOT_BYTES && (await readFile(path)).includes('AGORA_MOVES'));
  if (!isBot) return null;
  if (interpreter) return [interpreter, file.startsWith('-') ? `./${file}` : file];
  await access(path, constants.X_OK);
  return [`./${file}`];
}

function freeId(name: string, taken: Set<string>): string {
  const stem =
    name
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[\W_]+|-$/g, '')
      .slice(0, MAX_ID_LENGTH) || 'bot';
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
  taken.add(id);
  return id;
}
