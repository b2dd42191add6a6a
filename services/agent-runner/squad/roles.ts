/** Gives each role of a squad its engine, prompt and tools, from the agents file. */
import { type Role, type RoleOffer, roleSchema } from '#contracts';
import { messageOf } from '#kit';
import type { CallLimit } from '../catalog/agent.ts';
import { limitOf, runnerSecrets } from '../catalog/defined-agent.ts';
import type { AgentsFile } from '../catalog/definitions.ts';
import { modelOf } from '../catalog/kinds.ts';
import { redactor } from '../catalog/secrets.ts';
import { definitionOfRole, type McpDefinition, type RoleDefinition } from '../catalog/squad-definition.ts';
import { resolveHeaders, resolveVariables, type Variables } from '../catalog/variables.ts';
import { endpointOf } from '../models/endpoint.ts';
import type { Model } from '../models/model.ts';
import { apiEngine } from './api/index.ts';
import { type ContextLimit, contextLimitOf, defaultContextTokens, windowFor } from './context-limit.ts';
import { promptFor } from './prompts.ts';
import { sdkEngine } from './sdk/index.ts';
import type { McpServer } from './tools/index.ts';
import type { Engine } from './turn.ts';

const DEFAULT_MODEL = 'sonnet';
const MIN_CALL_TIMEOUT_MS = 600_000;

interface Host {
  /** Where the agents file lies. */
  folder: string;
  hostEnv: NodeJS.ProcessEnv;
  detectLogin: boolean;
}

export interface FilledRole extends Omit<Host, 'detectLogin'> {
  role: Role;
  engine: Engine;
  /** The agent or the model that the agents file names for it, if any. */
  filledBy: string | null;
  limit: CallLimit | null;
  systemPrompt: string;
  /** Asked at each turn, since a server can be restarted with another context. */
  contextLimit(): Promise<ContextLimit>;
  shell: boolean;
  web: boolean;
  mcp: Record<string, McpServer>;
  /** Those of `mcp` that the operator allows in an outside caller's mission. */
  mcpForOutside: Record<string, McpServer>;
  /** The variables that it refers to, and that are not set. */
  missing: string[];
  /** Takes this runner's keys out of a text. */
  redact(text: string): string;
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
    const { engine, limit, model } =
      apiEngineOf(definition, file, hostEnv, redact) ?? sdkEngineOf(definition, web, env.values, host);
    return {
      role,
      engine,
      limit,
      systemPrompt: promptFor(role, definition.prompt),
      async contextLimit(): Promise<ContextLimit> {
        const window = await engine.contextWindow();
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

export async function offerOfRole({ role, engine, missing: [missing] }: FilledRole): Promise<RoleOffer> {
  const problem = missing
    ? `The role refers to ${missing}, which is not set. Set it where the runner starts.`
    : await engine.diagnose().catch((error: unknown) => `It could not be checked: ${messageOf(error)}`);
  const { kind, model, hasPrice, usesSubscription } = engine;
  return { role, engine: kind, model, hasPrice, usesSubscription, problem };
}

type Powered = Pick<FilledRole, 'engine' | 'limit'> & { model: Model | null };

function sdkEngineOf(
  { model = DEFAULT_MODEL, price }: RoleDefinition,
  webSearch: boolean,
  env: Record<string, string>,
  { hostEnv, detectLogin }: Host,
): Powered {
  const settings = { model, price: price ?? null, env, webSearch, detectLogin };
  return { engine: sdkEngine(settings, hostEnv), limit: null, model: null };
}

/** Null for a role that names no `api` agent. */
function apiEngineOf(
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
  // A clock that suits one move is too short for writing a report.
  const callTimeoutMs = Math.max(MIN_CALL_TIMEOUT_MS, agent.timeout_ms ?? 0);
  return {
    engine: apiEngine({ model, callTimeoutMs, redact }),
    limit: limitOf(id, agent, model.config.endpoint),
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
