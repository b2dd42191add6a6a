/** Gives each role of a squad its driver, prompt and tools, from the agents file. */
import { roleSchema } from '#contracts';
import { endpointOf } from '../models/endpoint.ts';
import type { Model } from '../models/model.ts';
import { redactor } from '../process/secrets.ts';
import { apiDriver } from '../squad/api/index.ts';
import {
  type ContextLimit,
  contextLimitOf,
  defaultContextTokens,
  windowFor,
} from '../squad/roles/context-limit.ts';
import type { FilledRole } from '../squad/roles/filled-role.ts';
import { promptFor } from '../squad/roles/prompts.ts';
import { sdkDriver } from '../squad/sdk/index.ts';
import type { McpServer } from '../squad/tools/index.ts';
import { limitOf, runnerSecrets } from './defined-agent.ts';
import type { AgentsFile } from './definitions.ts';
import { modelOf } from './kinds.ts';
import { definitionOfRole, type McpDefinition, type RoleDefinition } from './squad-definition.ts';
import { resolveHeaders, resolveVariables, type Variables } from './variables.ts';

const DEFAULT_MODEL = 'sonnet';
const MIN_CALL_TIMEOUT_MS = 600_000;

interface Host {
  /** The folder of the agents file. */
  folder: string;
  hostEnv: NodeJS.ProcessEnv;
  detectLogin: boolean;
}

export function fillRoles(file: AgentsFile, host: Host): FilledRole[] {
  const { folder, hostEnv } = host;
  const secrets = runnerSecrets(file.agents, hostEnv);
  return roleSchema.options.map((role) => {
    const definition = definitionOfRole(file.squad, role);
    const env = resolveVariables(definition.agent ? {} : (definition.env ?? {}), hostEnv);
    const servers = Object.entries(definition.mcp ?? {}).map(([name, written]) => ({
      name,
      isForOutside: written.allow_outside_callers,
      ...resolveServer(written, hostEnv),
    }));
    const variables = [env, ...servers.map((server) => server.variables)];
    const redact = redactor([...secrets, ...variables.flatMap((each) => each.secrets)]);
    const web = definition.web ?? role === 'researcher';
    const { driver, limit, model } =
      apiDriverOf(definition, file, hostEnv, redact) ?? sdkDriverOf(definition, web, env.values, host);
    return {
      role,
      driver,
      limit,
      systemPrompt: promptFor(role, definition.prompt),
      async contextLimit(): Promise<ContextLimit> {
        const window = await driver.contextWindow();
        return contextLimitOf(definition.context_tokens ?? defaultContextTokens(model, window), window);
      },
      filledBy: definition.agent ?? definition.model ?? null,
      shell: file.squad.shell,
      web,
      mcp: byName(servers),
      mcpForOutside: byName(servers.filter(({ isForOutside }) => isForOutside)),
      missing: variables.flatMap((each) => each.missing),
      folder,
      hostEnv,
      redact,
    };
  });
}

type Powered = Pick<FilledRole, 'driver' | 'limit'> & { model: Model | null };

function sdkDriverOf(
  { model = DEFAULT_MODEL, price }: RoleDefinition,
  webSearch: boolean,
  env: Record<string, string>,
  { hostEnv, detectLogin }: Host,
): Powered {
  const settings = { model, price: price ?? null, env, webSearch, detectLogin };
  return { driver: sdkDriver(settings, hostEnv), limit: null, model: null };
}

/** The driver, concurrency limit and model of a role that names an `api` agent. Null for any other role. */
function apiDriverOf(
  { agent: id, price, context_tokens }: RoleDefinition,
  { agents }: AgentsFile,
  hostEnv: NodeJS.ProcessEnv,
  redact: FilledRole['redact'],
): Powered | null {
  const agent = id === undefined ? undefined : agents[id];
  if (id === undefined || agent?.kind !== 'api') return null;
  const model = modelOf(agent, hostEnv, {
    price,
    minContextTokens: context_tokens && windowFor(context_tokens),
  });
  // The agent's `timeout_ms` is meant for one move, which is too short for writing a report, so apply a minimum.
  const callTimeoutMs = Math.max(MIN_CALL_TIMEOUT_MS, agent.timeout_ms ?? 0);
  return {
    driver: apiDriver({ model, callTimeoutMs, redact }),
    limit: limitOf(id, agent, model.config.endpoint.localServer),
    model,
  };
}

function byName(servers: { name: string; server: McpServer }[]): Record<string, McpServer> {
  return Object.fromEntries(servers.map(({ name, server }) => [name, server]));
}

function resolveServer(
  written: McpDefinition,
  hostEnv: NodeJS.ProcessEnv,
): { server: McpServer; variables: Variables } {
  if ('command' in written) {
    const variables = resolveVariables(written.env, hostEnv);
    return { server: { command: written.command, env: variables.values }, variables };
  }
  const variables = resolveHeaders(written.headers, hostEnv);
  const inAddress = endpointOf('openai-compatible', written.url).secrets;
  return {
    server: { url: written.url, headers: variables.values },
    variables: { ...variables, secrets: [...variables.secrets, ...inAddress] },
  };
}
