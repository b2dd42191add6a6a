/** Gives each role of a squad its engine, prompt and tools, from the agents file. */
import { type Role, type RoleOffer, roleSchema } from '#contracts';
import { messageOf } from '#kit';
import type { CallLimit } from '../agents/agent.ts';
import { limitOf, runnerSecrets } from '../agents/defined-agent.ts';
import type { AgentsFile } from '../agents/definitions.ts';
import { redactor } from '../agents/secrets.ts';
import { definitionOfRole, type McpDefinition, type RoleDefinition } from '../agents/squad-definition.ts';
import { resolveVariables, type Variables } from '../agents/variables.ts';
import { endpointOf } from '../models/endpoint.ts';
import { keyOf } from '../models/key.ts';
import { apiEngine } from './api/index.ts';
import { promptFor } from './prompts.ts';
import { sdkEngine } from './sdk/index.ts';
import type { McpServer } from './tools/index.ts';
import type { Engine } from './turn.ts';

const DEFAULT_MODEL = 'sonnet';
const DEFAULT_CONTEXT_TOKENS = { sdk: 150_000, remote: 100_000, local: 30_000 };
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
  limit: CallLimit | null;
  systemPrompt: string;
  contextTokens: number;
  shell: boolean;
  web: boolean;
  mcp: Record<string, McpServer>;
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
      ...resolveServer(written, hostEnv),
    }));
    const variables = [env, ...servers.map((server) => server.variables)];
    const redact = redactor([...secrets, ...variables.flatMap((each) => each.secrets)]);
    const web = definition.web ?? role === 'researcher';
    const { engine, limit, contextTokens } =
      apiEngineOf(definition, file, hostEnv, redact) ?? sdkEngineOf(definition, web, env.values, host);
    return {
      role,
      engine,
      limit,
      systemPrompt: promptFor(role, definition.prompt),
      contextTokens: definition.context_tokens ?? contextTokens,
      shell: file.squad.shell,
      web,
      mcp: Object.fromEntries(servers.map(({ name, server }) => [name, server])),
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

type Powered = Pick<FilledRole, 'engine' | 'limit' | 'contextTokens'>;

function sdkEngineOf(
  { model = DEFAULT_MODEL, price }: RoleDefinition,
  webSearch: boolean,
  env: Record<string, string>,
  { hostEnv, detectLogin }: Host,
): Powered {
  const settings = { model, price: price ?? null, env, webSearch, detectLogin };
  return { engine: sdkEngine(settings, hostEnv), limit: null, contextTokens: DEFAULT_CONTEXT_TOKENS.sdk };
}

/** Null for a role that names no `api` agent. */
function apiEngineOf(
  { agent: id, price }: RoleDefinition,
  { agents }: AgentsFile,
  hostEnv: NodeJS.ProcessEnv,
  redact: FilledRole['redact'],
): Powered | null {
  const agent = id === undefined ? undefined : agents[id];
  if (id === undefined || agent?.kind !== 'api') return null;
  const { provider, model, temperature, reasoning_effort, max_tokens, timeout_ms = 0 } = agent;
  const endpoint = endpointOf(provider, agent.base_url);
  const engine = apiEngine({
    settings: { provider, model, temperature, reasoning_effort, max_tokens },
    endpoint,
    key: keyOf(provider, agent.api_key_env, hostEnv),
    price: price ?? agent.price ?? null,
    // A clock that suits one move is too short for writing a report.
    callTimeoutMs: Math.max(MIN_CALL_TIMEOUT_MS, timeout_ms),
    hostEnv,
    redact,
  });
  const contextTokens = DEFAULT_CONTEXT_TOKENS[endpoint.localServer ? 'local' : 'remote'];
  return { engine, limit: limitOf(id, agent, endpoint), contextTokens };
}

function resolveServer(
  written: McpDefinition,
  hostEnv: NodeJS.ProcessEnv,
): { server: McpServer; variables: Variables } {
  if (written.command) {
    const variables = resolveVariables(written.env, hostEnv);
    return { server: { command: written.command, env: variables.values }, variables };
  }
  const variables = resolveVariables(written.headers, hostEnv);
  // A header's name does not tell whether it holds a key, and a server may quote the key without its scheme.
  const credentials = Object.entries(variables.values)
    .filter(([name, value]) => /auth|key|token/i.test(name) || value !== written.headers[name])
    .map(([, value]) => value.replace(/^\w+ /, ''));
  const inAddress = endpointOf('openai-compatible', written.url).secrets;
  return {
    server: { url: written.url, headers: variables.values },
    variables: { ...variables, secrets: [...variables.secrets, ...credentials, ...inAddress] },
  };
}
