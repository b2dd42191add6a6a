/** The text of a new agora.yaml. Agents that were found get entries, and the rest are commented-out examples. */
import { stringify } from 'yaml';
import { PROVIDER_DEFAULTS, PROVIDER_NAMES } from '../../../services/agent-runner/admin.ts';
import { HOSTED_MODELS, type HostedProvider, isHosted } from './models.ts';
import type { Survey } from './survey.ts';

export const SCHEMA_FILE = 'agora.schema.json';
export const SCHEMA_LINE = `# yaml-language-server: $schema=./${SCHEMA_FILE}`;

const HEAD = `${SCHEMA_LINE}
# Who plays besides random, greedy, minimax and perfect. Edits apply without a restart.
# \`agora agents\` shows what has loaded, and \`agora doctor --try\` asks each for one move.`;

const BOT_HELP = `# A bot is started for each move, in this folder. It gets the moves so far in AGORA_MOVES (such as 3,3,4,
# and empty at first) and a prompt with the board on stdin, and prints its column, 0 to 6. In Python:
#   import os
#   moves = os.environ["AGORA_MOVES"].split(",")
#   print(next(column for column in "3241506" if moves.count(column) < 6))`;

const COMPATIBLE = `# llama.cpp, vLLM, LM Studio and the like. If it wants a key, name the variable in api_key_env.
# served:
#   kind: api
#   provider: openai-compatible
#   model: qwen3
#   base_url: http://127.0.0.1:8000/v1
#   price: { call: 0 }`;

const REMOTE = `# A remote agent that speaks A2A.
# rival:
#   kind: a2a
#   url: https://agent.example/`;

export function agentsFileText(found: Survey): string {
  const { bots, keys, ollama, clis } = found;
  const entries = bots.map(({ id, command }) => botEntry(id, command));
  const blocks = [
    [BOT_HELP, ...(entries.length > 0 ? entries : [commented(botEntry('mine', ['python3', 'bot.py']))])].join(
      '\n',
    ),
    ...PROVIDER_NAMES.filter(isHosted).map((provider) => modelBlock(provider, keys)),
    ollamaBlock(ollama),
    COMPATIBLE,
    cliBlock(clis),
    REMOTE,
  ];
  return `${HEAD}\n\nagents:\n${blocks.join('\n\n').replace(/^(?=.)/gm, '  ')}\n\n${squadBlock(found)}\n`;
}

/** Formats a value as YAML on one line, with quotes where they are needed. */
function flow(value: unknown): string {
  return stringify(value, {
    collectionStyle: 'flow',
    flowCollectionPadding: false,
    blockQuote: false,
    lineWidth: 0,
    doubleQuotedAsJSON: true,
  }).trim();
}

function botEntry(id: string, command: string[]): string {
  return `${flow(id)}:\n  kind: command\n  command: ${flow(command)}\n  price: { call: 0 } # it is free to run`;
}

function ollamaBlock({ url, models }: Survey['ollama']): string {
  const address =
    url === null || url === PROVIDER_DEFAULTS.ollama.baseUrl ? '' : `\n  base_url: ${flow(url)}`;
  const entry = (id: string, model: string): string =>
    `${flow(id)}:\n  kind: api\n  provider: ollama\n  model: ${flow(model)}${address}`;
  if (!models?.length)
    return `# A model of Ollama's, once it is running and has pulled it.\n${commented(entry('qwen', 'qwen3'))}`;
  const entries = models.map(({ id, model, isCloud }) =>
    isCloud
      ? `${entry(id, model)}\n  # It runs in Ollama's cloud, so its cost is unknown until you give it a price.`
      : entry(id, model),
  );
  return ["# Ollama's models. Those that run on your own machine are free.", ...entries].join('\n');
}

function modelBlock(provider: HostedProvider, keys: Survey['keys']): string {
  const { id, model } = HOSTED_MODELS[provider];
  const entry = `${id}:\n  kind: api\n  provider: ${provider}\n  model: ${model}`;
  const found = keys.find((key) => key.provider === provider);
  return found
    ? `# ${found.variable} is set. Any model of this provider will do.\n${entry}`
    : `# Needs ${PROVIDER_DEFAULTS[provider].keyVariables[0]} to be set where Agora starts.\n${commented(entry)}`;
}

function cliBlock(clis: Survey['clis']): string {
  const found =
    clis === null
      ? 'AGORA_DETECT_CLIS is false, so none was looked for.'
      : `Found: ${clis.join(', ') || 'none'}.`;
  const help = `# An agent CLI on PATH plays under its own name, with no entry. ${found}\n# An entry picks another model.`;
  const entry = 'opus:\n  kind: cli\n  cli: claude\n  model: opus';
  return `${help}\n${commented(entry)}`;
}

/** The `squad:` section. The default needs Anthropic's key, so without one it picks another model that was found. */
function squadBlock({ keys, ollama }: Survey): string {
  const help =
    '# What fills the roles of a squad. Without this section, each is sonnet on the Claude Agent SDK.';
  const local = ollama.models?.find(({ callsTools, isCloud }) => callsTools && !isCloud);
  const other = keys[0] ? HOSTED_MODELS[keys[0].provider] : local;
  if (other && !keys.some(({ provider }) => provider === 'anthropic'))
    return `${help}\nsquad:\n  default: { agent: ${flow(other.id)} }`;
  return `${help}\n${commented('squad:\n  director: { model: opus }\n  writer: { prompt: Write in British English. }')}`;
}

function commented(text: string): string {
  return text.replace(/^/gm, '# ');
}
