import { DEFAULT_MOVE_TIMEOUT_MS } from '#contracts';
import type { Agent, CallLimit, Identity } from '../moves/agent.ts';
import type { CliName } from '../moves/players/cli/index.ts';
import { redactor, secretsIn } from '../process/secrets.ts';
import { redacted } from './configuration.ts';
import { type Definition, definitionSchema } from './definitions.ts';
import { partsOf, secretsOf } from './kinds.ts';
import { resolveVariables } from './variables.ts';

const SLOW_MODEL_TIMEOUT_MS = 600_000;

/** Builds the agents that the agents file defines. `folder` is the folder of that file. */
export function definedAgents(
  definitions: Record<string, Definition>,
  folder: string,
  hostEnv: NodeJS.ProcessEnv,
): Agent[] {
  const secrets = runnerSecrets(definitions, hostEnv);
  return Object.entries(definitions).map(([id, definition]) =>
    definedAgent(id, definition, folder, hostEnv, secrets),
  );
}

/** The secrets in the runner's environment, and those that the agents file refers to. */
export function runnerSecrets(definitions: Record<string, Definition>, hostEnv: NodeJS.ProcessEnv): string[] {
  const named = Object.values(definitions).flatMap((definition) => secretsOf(definition, hostEnv));
  return [...new Set([...secretsIn(hostEnv), ...named])];
}

/** The agent for a CLI that the agents file does not define. With `detect` off, it is listed as unavailable. */
export function detectedCli(cli: CliName, detect: boolean, hostEnv: NodeJS.ProcessEnv): Agent {
  const definition = definitionSchema.parse({ kind: 'cli', cli });
  const agent = definedAgent(cli, definition, '.', hostEnv, secretsIn(hostEnv));
  return detect
    ? agent
    : withProblem(agent, 'AGORA_DETECT_CLIS is false. Set it to true, or define this agent in agora.yaml.');
}

function definedAgent(
  id: string,
  definition: Definition,
  folder: string,
  hostEnv: NodeJS.ProcessEnv,
  secrets: readonly string[],
): Agent {
  const { kind, prompt } = definition;
  const variables = resolveVariables('env' in definition ? definition.env : {}, hostEnv);
  const redact = redactor([...secrets, ...variables.secrets]);
  const { isSlow, localServer, reportsCost, ...parts } = partsOf(definition, { folder, hostEnv, variables });
  const agent = {
    id,
    kind,
    ...parts,
    description: definition.description ?? parts.description,
    timeout_ms: definition.timeout_ms ?? (isSlow ? SLOW_MODEL_TIMEOUT_MS : DEFAULT_MOVE_TIMEOUT_MS),
    has_price: parts.price !== null || reportsCost === true,
    template: prompt,
    limit: limitOf(id, definition, localServer),
    async identify(): Promise<Identity> {
      const { config_id, configuration } = await parts.identify();
      return { config_id, configuration: redacted({ kind, ...configuration, prompt }, redact) };
    },
    redact,
  };
  const [missing] = variables.missing;
  return missing
    ? withProblem(agent, `Its env refers to ${missing}, which is not set. Set it where the runner starts.`)
    : agent;
}

/**
 * An agent's concurrency limit, or null for none. Agents on one local `server` share a default limit of 1, because time
 * in that server's queue would count as thinking time.
 */
export function limitOf(id: string, { concurrency }: Definition, server?: string | null): CallLimit | null {
  if (concurrency === 'unlimited') return null;
  if (concurrency) return { scope: 'agent', name: id, calls: concurrency };
  return server ? { scope: 'server', name: server, calls: 1 } : null;
}

function withProblem(agent: Agent, problem: string): Agent {
  return { ...agent, player: { ...agent.player, diagnose: async () => problem } };
}
