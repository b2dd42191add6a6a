import { resolve } from 'node:path';
import { DEFAULT_MOVE_TIMEOUT_MS } from '#contracts';
import { type CliName, cliFingerprint, cliPlayer, DEFAULT_MODELS } from '../players/cli/index.ts';
import { commandPlayer } from '../players/command.ts';
import { PROMPT_WORDING } from '../prompt.ts';
import { type Agent, configIdOf } from './agent.ts';
import { BotFiles } from './bot-files.ts';
import type { Definition } from './definitions.ts';
import { redactor, secretsIn } from './secrets.ts';
import { resolveVariables, type Variables } from './variables.ts';

type KindParts = Pick<Agent, 'model' | 'description' | 'player' | 'identify'>;

/** The agent that one entry of the agents file describes. `folder` is where that file lies. */
export function definedAgent(
  id: string,
  definition: Definition,
  folder: string,
  hostEnv: NodeJS.ProcessEnv,
): Agent {
  const variables = resolveVariables(definition.env, hostEnv);
  const parts = partsOf(definition, variables, folder, hostEnv);
  const agent = {
    ...parts,
    id,
    kind: definition.kind,
    description: definition.description ?? parts.description,
    timeout_ms: definition.timeout_ms ?? DEFAULT_MOVE_TIMEOUT_MS,
    concurrency: null,
    price: null,
    has_price: false,
    configuration: {},
    redact: redactor([...secretsIn(hostEnv), ...variables.secrets]),
  };
  const [missing] = variables.missing;
  return missing
    ? withProblem(agent, `Its env refers to ${missing}, which is not set. Set it where the runner starts.`)
    : agent;
}

/** A CLI under its own name and default model. With detection off it is listed, but never run. */
export function detectedCli(cli: CliName, detect: boolean, hostEnv: NodeJS.ProcessEnv): Agent {
  const agent = definedAgent(
    cli,
    { kind: 'cli', cli, env: {}, model: undefined, timeout_ms: undefined },
    '.',
    hostEnv,
  );
  return detect
    ? agent
    : withProblem(agent, 'AGORA_DETECT_CLIS is false. Set it to true, or define this agent in agora.yaml.');
}

function withProblem(agent: Agent, problem: string): Agent {
  return { ...agent, player: { ...agent.player, diagnose: async () => problem } };
}

function partsOf(
  definition: Definition,
  { values: env, settings }: Variables,
  folder: string,
  hostEnv: NodeJS.ProcessEnv,
): KindParts {
  switch (definition.kind) {
    case 'command': {
      const { command } = definition;
      const cwd = resolve(folder, definition.cwd);
      const files = new BotFiles(command, cwd, definition.files);
      return {
        model: null,
        description: 'A program from the agents file.',
        player: commandPlayer({ command, cwd, env }),
        identify: async () =>
          configIdOf('command', command, definition.cwd, settings, PROMPT_WORDING, await files.hashes()),
      };
    }
    case 'cli': {
      const { cli, model = DEFAULT_MODELS[cli] } = definition;
      const configId = configIdOf('cli', cli, model, settings, PROMPT_WORDING, cliFingerprint(cli));
      return {
        model,
        description: `The ${cli} CLI, with no tools.`,
        player: cliPlayer({ cli, model, env }, hostEnv),
        identify: async () => configId,
      };
    }
  }
}
