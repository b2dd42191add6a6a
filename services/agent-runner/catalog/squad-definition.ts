/** The `squad:` section of agora.yaml. */
import { isUndefined, omitBy } from 'es-toolkit';
import { z } from 'zod';
import { agentIdSchema, type Role, roleSchema } from '#contracts';
import {
  blankAs,
  command,
  contextTokens,
  env,
  flag,
  headers,
  modelName,
  optional,
  priceSchema,
  promptText,
  section,
  shownAs,
} from './fields.ts';

const MAX_MCP_SERVERS = 16;

const URL_RULE = 'must be an http or https address, such as "https://example.com/mcp"';

const mcpServerSchema = section({
  command: optional(command),
  env: optional(env).describe('More variables for `command`.'),
  url: optional(z.url({ protocol: /^https?$/, error: URL_RULE })).describe(
    'The address of a Streamable HTTP server, in place of `command`.',
  ),
  headers: optional(headers).describe('Sent with each request to `url`.'),
  allow_outside_callers: shownAs(blankAs('false', flag), { default: false }).describe(
    'Also gives its tools to the missions of keys and A2A callers.',
  ),
}).transform(({ command, env, url, headers, ...common }, context) => {
  if (command && !url && !headers) return { ...common, command, env: env ?? {} };
  if (url && !command && !env) return { ...common, url, headers: headers ?? {} };
  context.addIssue('needs either a command, which may have env, or a url, which may have headers');
  return z.NEVER;
});
export type McpDefinition = z.infer<typeof mcpServerSchema>;

const mcpSchema = z
  .record(
    z
      .string()
      .regex(
        /^[A-Za-z][\w-]{0,23}$/,
        'a name is 1 to 24 letters, digits, dashes or underscores, starting with a letter',
      ),
    mcpServerSchema,
    'must be a mapping from names to MCP servers',
  )
  .refine(
    (servers) => Object.keys(servers).length <= MAX_MCP_SERVERS,
    `must hold at most ${MAX_MCP_SERVERS} servers`,
  );

const roleDefinitionSchema = section({
  model: optional(modelName).describe('A model for the Claude Agent SDK.'),
  agent: optional(agentIdSchema).describe(
    'The id of an agent of kind api in this file, in place of `model`.',
  ),
  price: optional(priceSchema).describe('What its calls cost, in place of the list price.'),
  env: optional(env).describe('More variables for the Claude Agent SDK.'),
  prompt: optional(promptText).describe('Added to its instructions.'),
  context_tokens: optional(contextTokens).describe(
    "How large a conversation may grow: 150000 on the SDK, 100000 for an api agent, 30000 for a local server of unknown size; never more than three quarters of the model's context.",
  ),
  web: optional(flag).describe('Whether it may read the web. Unless set, only researchers may.'),
  mcp: optional(mcpSchema).describe('MCP servers whose tools it gets, by name.'),
}).refine(({ model, agent }) => model === undefined || agent === undefined, {
  path: ['agent'],
  error: 'cannot go with "model": keep "model" for the Claude Agent SDK, or "agent" for an api agent',
});
export type RoleDefinition = Partial<z.infer<typeof roleDefinitionSchema>>;

const role = blankAs({}, roleDefinitionSchema);

export const squadSchema = blankAs(
  {},
  section({
    shell: shownAs(blankAs('false', flag), { default: false }).describe('Lets agents run shell commands.'),
    default: role.describe('For every role, which may override it key by key.'),
    director: role.describe('The Director, who plans and delegates.'),
    researcher: role.describe('Specialists of type researcher.'),
    writer: role.describe('Specialists of type writer.'),
    analyst: role.describe('Specialists of type analyst.'),
    general: role.describe('Specialists of type general.'),
  }),
);
export type SquadDefinition = z.infer<typeof squadSchema>;

export function checkSquadAgents(
  squad: SquadDefinition,
  agents: Record<string, { kind: string }>,
  context: z.RefinementCtx,
): void {
  const ids = Object.keys(agents).filter((id) => agents[id]?.kind === 'api');
  const choices = ids.length > 0 ? `one of ${ids.join(', ')}` : 'and it has none';
  for (const name of ['default', ...roleSchema.options] as const) {
    const { agent } = squad[name];
    if (agent === undefined || ids.includes(agent)) continue;
    const message = `must be the id of an agent of kind api in this file, ${choices}`;
    context.addIssue({ code: 'custom', path: ['squad', name, 'agent'], message });
  }
}

/** Merges a role's settings over `default`. A role that picks another model does not inherit the default's price. */
export function definitionOfRole(squad: SquadDefinition, name: Role): RoleDefinition {
  const own = squad[name];
  const { model, agent, price, ...common } = squad.default;
  const picksAnother = (own.model ?? own.agent) !== undefined && (own.model !== model || own.agent !== agent);

  return { ...(picksAnother ? common : squad.default), ...omitBy(own, isUndefined) };
}
