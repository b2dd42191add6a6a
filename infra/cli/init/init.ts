import { constants, existsSync } from 'node:fs';
import { copyFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { agentsFileJsonSchema } from '../../../services/agent-runner/admin.ts';
import { UsageError } from '../../stack/errors.ts';
import { agentsFileOf, type Settings } from '../../stack/settings.ts';
import { commandText } from '../terminal/command-text.ts';
import { inert, jsonText } from '../terminal/text.ts';
import { HOSTED_MODELS } from './models.ts';
import { type Survey, survey } from './survey.ts';
import { agentsFileText, SCHEMA_FILE, SCHEMA_LINE } from './template.ts';

export interface InitOptions {
  force?: boolean;
  print?: boolean;
  schemaOnly?: boolean;
  json?: boolean;
}

/** Writes agora.yaml and its schema, as the options ask, and returns the text to print. */
export async function init(
  settings: Settings,
  { force, print, schemaOnly, json }: InitOptions,
): Promise<string> {
  const file = agentsFileOf(settings);
  const folder = dirname(file);
  if (!existsSync(folder))
    throw new UsageError(`AGORA_CONFIG names a file in ${folder}, which does not exist.`);
  const schema = join(folder, SCHEMA_FILE);
  if (schemaOnly) {
    const said = await writeSchema(schema);
    return json ? jsonText({ schema }) : `${said} Editors use it if ${file} starts with:\n${SCHEMA_LINE}`;
  }
  const found = await survey(folder, settings.env);
  const text = agentsFileText(found);
  if (print) return json ? jsonText({ text, found }) : text.trimEnd();

  const backup = existsSync(file) ? await backUp(file, force) : null;
  await writeFile(file, text, { flag: backup ? 'w' : 'wx' });
  const said = await writeSchema(schema);
  if (json) return jsonText({ file, schema, backup, found });
  const wrote = backup ? `Replaced ${file}. The old one is ${backup}.` : `Wrote ${file}.`;
  return [wrote, said, '', ...foundLines(found), '', ...nextLines(found, settings.env)].join('\n');
}

async function backUp(file: string, force = false): Promise<string> {
  if (!force) {
    const choices = '--print shows what would be written, and --force replaces it, keeping a copy.';
    throw new UsageError(`${file} exists, and was left as it is. ${choices}`);
  }
  let count = 1;
  while (existsSync(`${file}.${count}.bak`)) count++;
  const backup = `${file}.${count}.bak`;
  await copyFile(file, backup, constants.COPYFILE_EXCL);
  return backup;
}

/** Writes agora.yaml's JSON Schema beside it, so that an editor needs neither the network nor Agora's install path. */
async function writeSchema(path: string): Promise<string> {
  const verb = existsSync(path) ? 'Renewed' : 'Wrote';
  await writeFile(path, `${jsonText(agentsFileJsonSchema())}\n`);
  return `${verb} ${path}, for editors.`;
}

function foundLines({ bots, keys, ollama, clis }: Survey): string[] {
  const list = (items: string[]): string => inert(items.join(', ')) || 'none found';
  return [
    `Bots: ${list(bots.map(({ id, file }) => `${id} (${file})`))}`,
    `Models with a key: ${list(keys.map(({ provider, variable }) => `${HOSTED_MODELS[provider].id} (${variable})`))}`,
    `Ollama's models: ${ollama.models ? list(ollama.models.map(({ id }) => id)) : whyNoOllama(ollama.url)}`,
    `Agent CLIs: ${clis ? list(clis) : 'not looked for, as AGORA_DETECT_CLIS is false'}`,
  ];
}

function whyNoOllama(url: string | null): string {
  return url === null
    ? 'not looked for, as OLLAMA_HOST is not a plain HTTP address'
    : `no Ollama answers at ${url}`;
}

function nextLines({ bots, keys, ollama, clis }: Survey, env: NodeJS.ProcessEnv): string[] {
  const id =
    bots[0]?.id ?? (keys[0] && HOSTED_MODELS[keys[0].provider].id) ?? ollama.models?.[0]?.id ?? clis?.[0];
  const steps = [id && `doctor --try ${id}`, 'up --detach', `play ${id ?? 'greedy'} minimax`];
  return [
    'Next, in this folder:',
    ...steps.flatMap((words) => (words ? `  ${commandText(words, env)}` : [])),
  ];
}
