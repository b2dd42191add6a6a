/** The vendors' agent CLIs as players: no tools, an empty folder, and none of the user's settings. */

import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { mapValues } from 'es-toolkit';
import {
  BASIC_VARIABLES,
  type Environment,
  findProgram,
  pickVariables,
  runProcess,
  withScratchFolder,
} from '../../../process/index.ts';
import type { Player, Question, Response } from '../player.ts';
import type { Adapter, Call, Cli } from './adapter.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { cachedQuery, succeeded } from './query.ts';
import { responseOf } from './response.ts';

/** The most stdout read from a CLI. It far exceeds a reply's limit, as copilot wraps every streamed token in JSON. */
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

export const CLI_NAMES = ['claude', 'gemini', 'copilot', 'codex'] as const;
export type CliName = (typeof CLI_NAMES)[number];

const ADAPTERS: Record<CliName, Adapter> = { claude, gemini, copilot, codex };

export const DEFAULT_MODELS = mapValues(ADAPTERS, ({ defaultModel }) => defaultModel);

export interface CliSettings {
  cli: CliName;
  model: string;
  /** The agent's own variables. They override the runner's, and an empty value unsets the variable. */
  env: Environment;
}

/** The arguments and settings that Agora gives this CLI. They are hashed into the agent's `config_id`. */
export function cliFingerprint(cli: CliName): string {
  return JSON.stringify(ADAPTERS[cli].recipe);
}

export function cliPlayer({ cli: name, model, env: own }: CliSettings, hostEnv: NodeJS.ProcessEnv): Player {
  const { keys, variables } = ADAPTERS[name];
  const inherited = pickVariables(hostEnv, [...BASIC_VARIABLES, ...keys, ...variables]);
  const env = { HOME: homedir(), ...pickVariables({ ...inherited, ...own }, ['*']) };
  const cli = { model, env, hasKey: keys.some((key) => key in env), query: cachedQuery(name, env) };
  return {
    ask: (question) => withScratchFolder((home) => ask(name, { ...cli, home }, question)),
    diagnose: () => diagnose(name, cli),
  };
}

async function ask(name: CliName, call: Call, question: Question): Promise<Response> {
  const adapter = ADAPTERS[name];
  const cwd = join(call.home, 'work');
  const temp = join(call.home, 'tmp');
  await Promise.all([mkdir(cwd), mkdir(temp)]);
  const launch = await adapter.prepare(call);
  const result = await runProcess({
    command: [name, ...launch.args],
    cwd,
    env: { ...call.env, TMPDIR: temp, NO_COLOR: '1', ...launch.env },
    input: question.prompt,
    signal: question.signal,
    maxStdoutBytes: MAX_OUTPUT_BYTES,
    stopAtLine: adapter.reportsOutage,
  });
  return responseOf(await adapter.read(result, call), result, adapter.loginRemedy);
}

async function diagnose(name: CliName, cli: Cli): Promise<string | null> {
  const adapter = ADAPTERS[name];
  const { selfTest = ['--version'] } = adapter;
  const install = `"npm install -g ${adapter.packageName}"`;
  if (!(await findProgram(name, '/', cli.env.PATH))) {
    return `${name} is not on the runner's PATH. Install it with ${install}.`;
  }
  if (!succeeded(await cli.query(selfTest))) {
    return `"${name} ${selfTest.join(' ')}" fails. Reinstall or update ${name} with ${install}.`;
  }
  if (cli.hasKey) return null;
  if (!(await adapter.hasLogin(cli))) return `${name} is not logged in. ${adapter.loginRemedy}`;
  return adapter.loginProblem?.(cli) ?? null;
}
