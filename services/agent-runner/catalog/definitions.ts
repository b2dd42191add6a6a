/** The schema of agora.yaml. Scalars are parsed as strings, so `5` and `"5"` are the same, except in `extra_body`. */
import { z } from 'zod';
import { agentIdSchema, moveTimeoutMsSchema, type Price } from '#contracts';
import { isVariableName, wouldLeakDefaultKey } from '../models/key.ts';
import { EFFORTS, PROVIDER_NAMES } from '../models/settings.ts';
import { isPlainUrl } from '../moves/players/a2a/address.ts';
import { CLI_NAMES } from '../moves/players/cli/index.ts';
import { DEFAULT_TEMPLATE, templateProblem } from '../moves/prompt.ts';
import { RESERVED_IDS } from './built-in.ts';
import {
  between,
  blankAs,
  command,
  contextTokens,
  count,
  env,
  filled,
  headers,
  modelName,
  numeric,
  optional,
  priceSchema,
  promptText,
  section,
  shownAs,
  text,
} from './fields.ts';
import { checkSquadAgents, squadSchema } from './squad-definition.ts';

const MAX_AGENTS = 200;
const MAX_CONCURRENCY = 1000;
const MAX_TOKENS = 1_000_000;
const MAX_SEED = 2 ** 32 - 1;

const templateSchema = promptText.regex(/\S/, 'must not be empty').superRefine((template, context) => {
  const problem = templateProblem(template);
  if (problem) context.addIssue(problem);
});

const common = {
  description: text.max(200, 'must be at most 200 characters').optional().describe('Shown on the roster.'),
  prompt: blankAs(DEFAULT_TEMPLATE, templateSchema).describe(
    'A template, which may use {player}, {opponent}, {board}, {moves}, {open_columns} and {feedback}.',
  ),
  timeout_ms: optional(numeric(moveTimeoutMsSchema)).describe(
    'Time for one answer: 60000 unless set, or 600000 for a reasoning model or a local endpoint. The move_timeout_ms of a match replaces it.',
  ),
  concurrency: optional(
    z.union(
      [z.literal('unlimited'), count(MAX_CONCURRENCY)],
      `must be a whole number from 1 to ${MAX_CONCURRENCY}, or unlimited`,
    ),
  ).describe('The most calls at once, across all runners: unlimited unless set, or 1 for a local endpoint.'),
  price: optional(priceSchema).describe(
    'What a call costs, in place of the list price. A command or a2a agent takes only `call`.',
  ),
};

/** A schema check that rejects prices per token, for a kind of agent that reports no tokens. */
function pricedByCall(what: string): z.core.$ZodCheck<{ price?: Price }> {
  const error = `${what} reports no tokens, so price each call instead, as in { call: 0.01 }`;
  return z.refine(({ price }) => !(price?.input || price?.output), { path: ['price'], error });
}

const ownEnv = env.describe(`More variables. \${NAME} is filled from the runner's environment.`);

const commandSchema = section({
  kind: z
    .literal('command')
    .describe(
      'A program, started for each move. It gets the prompt on stdin and the moves so far in AGORA_MOVES, and prints its column.',
    ),
  command,
  cwd: blankAs('.', filled).describe('Where it runs, from the folder of this file.'),
  files: blankAs([], z.array(filled, 'must be a list of paths or patterns, such as ["*.py"]')).describe(
    'Patterns for other files that decide its play, up to 1,000 of them.',
  ),
  env: ownEnv,
  ...common,
}).check(pricedByCall('a command'));

const cliSchema = section({
  kind: z.literal('cli').describe('An agent CLI, on its own login.'),
  cli: z.enum(CLI_NAMES, `must be one of ${CLI_NAMES.join(', ')}`).describe('Which CLI.'),
  model: optional(modelName).describe('The model to ask it for, in place of its default.'),
  env: ownEnv,
  ...common,
});

const URL_RULE = 'must be an http or https address, such as "http://127.0.0.1:11434/v1"';
const KEY_RULE =
  'must be the name of a variable, such as MY_API_KEY, with no $; the key itself belongs in that variable';
const keyVariable = optional(z.string(KEY_RULE).refine(isVariableName, KEY_RULE));

/** Fields that `extra_body` may not set: Agora sends the model, the messages and the tools, and does not stream. */
const RESERVED_FIELDS = ['model', 'messages', 'input', 'contents', 'tools', 'stream'];
const extraBodySchema = z.record(
  z.string().refine((name) => !RESERVED_FIELDS.includes(name), 'is set by Agora, and cannot be replaced'),
  shownAs(
    z.unknown().refine((value) => z.json().safeParse(value).success, 'must be a value that JSON can hold'),
    {},
  ),
  'must be a mapping of fields, such as { top_k: 20 }',
);

const apiSchema = section({
  kind: z.literal('api').describe('A model behind an API.'),
  provider: z
    .enum(PROVIDER_NAMES, `must be one of ${PROVIDER_NAMES.join(', ')}`)
    .describe('Which API it speaks. llama.cpp, vLLM, LM Studio and most other hosts are openai-compatible.'),
  model: modelName.describe('The model, as its provider names it.'),
  base_url: optional(z.url({ protocol: /^https?$/, error: URL_RULE })).describe(
    'Another endpoint. Needed for openai-compatible.',
  ),
  api_key_env: keyVariable.describe(
    'The name of the variable that holds the key, never the key. Unless set, the usual one of the provider.',
  ),
  temperature: optional(between(0, 2, 'a number')).describe('The sampling temperature.'),
  reasoning_effort: optional(z.enum(EFFORTS, `must be one of ${EFFORTS.join(', ')}`)).describe(
    'How hard it thinks. Not every model takes each.',
  ),
  max_tokens: optional(count(MAX_TOKENS)).describe('The limit on output, reasoning included.'),
  system: optional(promptText).describe('A system prompt for its moves.'),
  seed: optional(count(MAX_SEED, 0)).describe('The seed for sampling. Not every provider takes one.'),
  top_p: optional(between(0, 1, 'a number')).describe('The share of probability that is sampled from.'),
  context_tokens: optional(contextTokens).describe(
    "The model's context size. Ollama is asked for it. Set it for any other server that does not say its own.",
  ),
  headers: optional(headers).describe(`More HTTP headers. \${NAME} is filled from the runner's environment.`),
  extra_body: optional(extraBodySchema).describe(
    'More fields for the JSON of each request, such as { top_k: 20 }. They are merged over ours.',
  ),
  ...common,
})
  .refine(({ provider, base_url }) => provider !== 'openai-compatible' || base_url !== undefined, {
    path: ['base_url'],
    error: `is needed for openai-compatible, and ${URL_RULE}`,
  })
  .refine(
    ({ provider, base_url, api_key_env }) =>
      api_key_env !== undefined || !wouldLeakDefaultKey(provider, base_url),
    {
      path: ['api_key_env'],
      error:
        "is needed with this base_url, so that the vendor's own key does not go to another host by default",
    },
  );

const a2aSchema = section({
  kind: z.literal('a2a').describe('A remote agent that speaks A2A.'),
  url: z
    .url({
      protocol: /^https?$/,
      error: 'must be an http or https address, such as "https://agent.example/"',
    })
    .refine(isPlainUrl, 'must hold no login or query; name the variable that holds a token in "api_key_env"')
    .describe('The address of the agent, or of its card.'),
  api_key_env: keyVariable.describe('The name of the variable that holds its bearer token.'),
  ...common,
}).check(pricedByCall('a remote agent'));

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
    version: shownAs(z.literal('1', 'must be 1, the only version that this release reads'), {
      type: ['integer', 'string'],
      const: undefined,
      enum: [1, '1'],
    })
      .optional()
      .describe('The version of this format.'),
    agents: blankAs(
      {},
      z
        .record(idSchema, definitionSchema, 'must be a mapping from ids to agents')
        .refine(
          (agents) => Object.keys(agents).length <= MAX_AGENTS,
          `must hold at most ${MAX_AGENTS} agents`,
        ),
    ).describe('The players, by id: 1 to 64 letters, digits, dots, dashes or underscores.'),
    squad: squadSchema.describe(
      'What fills the roles of a squad. Without it, each is sonnet on the Claude Agent SDK.',
    ),
  }).superRefine(({ agents, squad }, context) => checkSquadAgents(squad, agents, context)),
);
export type AgentsFile = z.infer<typeof agentsFileSchema>;
