/** The `squad:` section of agora.yaml. */
import { z } from 'zod';
import { agentIdSchema, type Role, roleSchema } from '#contracts';
import {
  between,
  blankAs,
  command,
  env,
  modelName,
  optional,
  priceSchema,
  promptText,
  section,
  text,
} from './fields.ts';

const MIN_CONTEXT_TOKENS = 1000;
const MAX_CONTEXT_TOKENS = 10_000_000;
const MAX_MCP_SERVERS = 16;

const URL_RULE = 'must be an http or https address, such as "https://example.com/mcp"';

const mcpServerSchema = section({
  command: optional(command),
  env: optional(env),
  url: optional(z.url({ protocol: /^https?$/, error: URL_RULE })),
  headers: optional(
    z.record(
      z.string().regex(/^[\w-]+$/, "is not a header's name"),
      text.regex(/^[^\r\n]*$/, 'must be one line'),
      'must be a mapping of headers',
    ),
  ),
}).transform(({ command, env, url, headers }, context) => {
  if (command && !url && !headers) return { command, env: env ?? {} };
  if (url && !command && !env) return { url, headers: headers ?? {} };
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

const flag = z.stringbool({ error: 'must be true or false' });

const roleDefinitionSchema = section({
  model: optional(modelName),
  agent: optional(agentIdSchema),
  price: optional(priceSchema),
  env: optional(env),
  prompt: optional(promptText),
  context_tokens: optional(
    between(MIN_CONTEXT_TOKENS, MAX_CONTEXT_TOKENS, 'a whole number').refine(
      Number.isInteger,
      'must be a whole number',
    ),
  ),
  web: optional(flag),
  mcp: optional(mcpSchema),
}).refine(({ model, agent }) => model === undefined || agent === undefined, {
  path: ['agent'],
  error: 'cannot go with "model": keep "model" for the Claude Agent SDK, or "agent" for an api agent',
});
export type RoleDefinition = Partial<z.infer<typeof roleDefinitionSchema>>;

const role = blankAs({}, roleDefinitionSchema);

export const squadSchema = blankAs(
  {},
  section({
    shell: blankAs('false', flag),
    default: role,
    director: role,
    researcher: role,
    writer: role,
    analyst: role,
    general: role,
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

/** A role overrides `default` key by key. One that picks its own model does not take another model's price. */
export function definitionOfRole(squad: SquadDefinition, name: Role): RoleDefinition {
  const own = squad[name];
  const { model, agent, price, ...common } = squad.default;
  const picksAnother = (own.model ?? own.agent) !== undefined && (own.model !== model || own.agent !== agent);
  const written = Object.entries(own).filter(([, value]) => value !== undefined);
  return { ...(picksAnother ? common : squad.default), ...Object.fromEntries(written) };
}
