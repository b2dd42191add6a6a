/** The shape of agora.yaml. Every scalar arrives as the text that was typed, so `5` and `"5"` are the same. */
import { z } from 'zod';
import { agentIdSchema, moveTimeoutMsSchema, type Price } from '#contracts';
import { isPlainUrl } from '../players/a2a/address.ts';
import { isVariableName, wouldLeakUsualKey } from '../players/api/key.ts';
import { EFFORTS, PROVIDER_NAMES } from '../players/api/settings.ts';
import { CLI_NAMES } from '../players/cli/index.ts';
import { DEFAULT_TEMPLATE, templateProblem } from '../prompt.ts';
import { RESERVED_IDS } from './built-in.ts';
import {
  between,
  blankAs,
  command,
  count,
  env,
  filled,
  modelName,
  number,
  optional,
  priceSchema,
  promptText,
  section,
  text,
} from './fields.ts';
import { checkSquadAgents, squadSchema } from './squad-definition.ts';

const MAX_AGENTS = 200;
const MAX_CONCURRENCY = 1000;
const MAX_TOKENS = 1_000_000;

const templateSchema = promptText.regex(/\S/, 'must not be empty').superRefine((template, context) => {
  const problem = templateProblem(template);
  if (problem) context.addIssue(problem);
});

const common = {
  description: text.max(200, 'must be at most 200 characters').optional(),
  prompt: blankAs(DEFAULT_TEMPLATE, templateSchema),
  timeout_ms: optional(number.pipe(moveTimeoutMsSchema)),
  concurrency: optional(
    z.union(
      [z.literal('unlimited'), count(MAX_CONCURRENCY)],
      `must be a whole number from 1 to ${MAX_CONCURRENCY}, or unlimited`,
    ),
  ),
  price: optional(priceSchema),
};

function isPricedByCall({ price }: { price?: Price }): boolean {
  return !(price?.input || price?.output);
}

const commandSchema = section({
  kind: z.literal('command'),
  command,
  cwd: blankAs('.', filled),
  files: blankAs([], z.array(filled, 'must be a list of paths or patterns, such as ["*.py"]')),
  env,
  ...common,
}).refine(isPricedByCall, {
  path: ['price'],
  error: 'a command reports no tokens, so price each call instead, as in { call: 0.01 }',
});

const cliSchema = section({
  kind: z.literal('cli'),
  cli: z.enum(CLI_NAMES, `must be one of ${CLI_NAMES.join(', ')}`),
  model: optional(modelName),
  env,
  ...common,
});

const URL_RULE = 'must be an http or https address, such as "http://127.0.0.1:11434/v1"';
const KEY_RULE =
  'must be the name of a variable, such as MY_API_KEY, with no $; the key itself belongs in that variable';
const keyVariable = optional(z.string(KEY_RULE).refine(isVariableName, KEY_RULE));

const apiSchema = section({
  kind: z.literal('api'),
  provider: z.enum(PROVIDER_NAMES, `must be one of ${PROVIDER_NAMES.join(', ')}`),
  model: modelName,
  base_url: optional(z.url({ protocol: /^https?$/, error: URL_RULE })),
  api_key_env: keyVariable,
  temperature: optional(between(0, 2, 'a number')),
  reasoning_effort: optional(z.enum(EFFORTS, `must be one of ${EFFORTS.join(', ')}`)),
  max_tokens: optional(count(MAX_TOKENS)),
  ...common,
})
  .refine(({ provider, base_url }) => provider !== 'openai-compatible' || base_url !== undefined, {
    path: ['base_url'],
    error: `is needed for openai-compatible, and ${URL_RULE}`,
  })
  .refine(
    ({ provider, base_url, api_key_env }) =>
      api_key_env !== undefined || !wouldLeakUsualKey(provider, base_url),
    {
      path: ['api_key_env'],
      error:
        "is needed with this base_url, so that the vendor's own key does not go to another host by default",
    },
  );

const a2aSchema = section({
  kind: z.literal('a2a'),
  url: z
    .url({
      protocol: /^https?$/,
      error: 'must be an http or https address, such as "https://agent.example/"',
    })
    .refine(isPlainUrl, 'must hold no login or query; name the variable that holds a token in "api_key_env"'),
  api_key_env: keyVariable,
  ...common,
}).refine(isPricedByCall, {
  path: ['price'],
  error: 'a remote agent reports no tokens, so price each call instead, as in { call: 0.01 }',
});

const kinds = [commandSchema, cliSchema, apiSchema, a2aSchema] as const;
const KIND_RULE = `needs a kind, one of ${kinds.map((kind) => kind.shape.kind.value).join(', ')}`;
export const definitionSchema = z.discriminatedUnion('kind', kinds, KIND_RULE);
export type Definition = z.infer<typeof definitionSchema>;

const idSchema = agentIdSchema.refine(
  (id) => !RESERVED_IDS.includes(id),
  'is the name of a built-in agent; choose another',
);

export const agentsFileSchema = blankAs(
  {},
  section({
    version: z.literal('1', 'must be 1, the only version that this release reads').optional(),
    agents: blankAs(
      {},
      z
        .record(idSchema, definitionSchema, 'must be a mapping from ids to agents')
        .refine(
          (agents) => Object.keys(agents).length <= MAX_AGENTS,
          `must hold at most ${MAX_AGENTS} agents`,
        ),
    ),
    squad: squadSchema,
  }).superRefine(({ agents, squad }, context) => checkSquadAgents(squad, agents, context)),
);
export type AgentsFile = z.infer<typeof agentsFileSchema>;
