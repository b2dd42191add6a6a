import { existsSync } from 'node:fs';
import { symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '#contracts';
import { type Adapter, type Cli, type Launch, type Report, SYSTEM_PROMPT } from './adapter.ts';
import { parseJsonLines, statusIn, tokensNamed, totalOf } from './output.ts';

const KEYS = ['CODEX_API_KEY', 'OPENAI_API_KEY'];
const LIST_MODELS = ['debug', 'models', '--bundled'];
const DISABLED_FEATURES = [
  ...[
    'shell_tool',
    'view_image',
    'multi_agent',
    'goals',
    'apps',
    'plugins',
    'sleep_tool',
    'image_generation',
  ],
  ...['hooks', 'shell_snapshot', 'unbounded_connection_retries', 'enable_request_compression'],
];

const recipe = {
  args: [
    'exec',
    '--json',
    '--skip-git-repo-check',
    '--ephemeral',
    '--ignore-rules',
    '--sandbox',
    'read-only',
  ],
  systemPrompt: SYSTEM_PROMPT,
  config: {
    ...Object.fromEntries(DISABLED_FEATURES.map((feature) => [`features.${feature}`, false])),
    web_search: 'disabled',
    approval_policy: 'never',
    project_doc_max_bytes: 0,
    'analytics.enabled': false,
    'skills.include_instructions': false,
    'tools.experimental_request_user_input.enabled': false,
  },
  /** Codex's model catalogue enables some tools that no setting can turn off. These overrides remove them. */
  catalogueOverrides: {
    apply_patch_tool_type: undefined,
    tool_mode: undefined,
    multi_agent_version: undefined,
    experimental_supported_tools: [],
    supports_search_tool: false,
  },
};

const catalogueSchema = z.object({ models: z.array(z.looseObject({ slug: z.string() })).min(1) });

const tokensSchema = tokensNamed({
  input: 'input_tokens',
  output: 'output_tokens',
  cached_input: 'cached_input_tokens',
  cache_write: 'cache_write_input_tokens',
  reasoning: 'reasoning_output_tokens',
});

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('item.completed'),
    item: z.object({ type: z.enum(['agent_message', 'reasoning']), text: z.string() }),
  }),
  z.object({ type: z.literal('turn.completed'), usage: tokensSchema }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

export const codex: Adapter = {
  defaultModel: 'gpt-6.2-sol',
  packageName: '@openai/codex',
  loginRemedy: 'Run "codex login -c cli_auth_credentials_store=file", or set OPENAI_API_KEY.',
  keys: [...KEYS, 'CODEX_ACCESS_TOKEN'],
  variables: ['OPENAI_BASE_URL', 'CODEX_HOME', 'CODEX_CA_CERTIFICATE'],
  recipe,
  selfTest: LIST_MODELS,
  hasLogin: async ({ env }) => existsSync(usersFile(env, 'auth.json')),

  async prepare(call): Promise<Launch> {
    const { model, env, home } = call;
    const key = KEYS.find((name) => name in env);
    const config = {
      ...recipe.config,
      model_instructions_file: join(home, 'instructions.md'),
      model_catalog_json: join(home, 'catalogue.json'),
      // Define a custom provider, because codex's retries can be turned off only there. Its default base URL is OpenAI's.
      model_provider: 'agora',
      'model_providers.agora.name': 'OpenAI',
      'model_providers.agora.base_url': env.OPENAI_BASE_URL,
      'model_providers.agora.env_key': key,
      'model_providers.agora.requires_openai_auth': key === undefined,
      'model_providers.agora.request_max_retries': 0,
      'model_providers.agora.stream_max_retries': 0,
    };
    await writeFile(join(home, 'config.toml'), tomlOf(config));
    await writeFile(config.model_instructions_file, recipe.systemPrompt);
    await writeFile(config.model_catalog_json, JSON.stringify(await catalogueWithoutTools(call)));
    if (key === undefined && existsSync(usersFile(env, 'auth.json'))) {
      // Link the login files instead of copying them. A refresh token works only once, so codex must write the new token
      // to the user's own file, under the user's lock.
      for (const name of ['auth.json', 'auth.lock']) await symlink(usersFile(env, name), join(home, name));
    }
    return { args: [...recipe.args, `--model=${model}`], env: { CODEX_HOME: home } };
  },

  read({ stdout }): Report {
    const events = parseJsonLines(stdout, eventSchema);
    const textsOf = (type: string): string[] =>
      events.flatMap((event) => ('item' in event && event.item.type === type ? event.item.text : []));
    const said = {
      reply: textsOf('agent_message').at(-1) ?? '',
      reasoning: textsOf('reasoning').join('\n\n') || undefined,
    };
    const end = events.find((event) => event.type !== 'item.completed');
    if (!end) return { reasoning: said.reasoning };
    if (end.type === 'turn.completed') {
      const tokens = totalOf([end.usage]);
      return { ...said, tokens: tokens.input + tokens.output > 0 ? tokens : undefined };
    }
    // Codex gives no usage for a turn that failed.
    const { message } = end.error;
    const finish = message.includes('reason: max_output_tokens') ? 'length' : undefined;
    // For an HTTP 400, codex prints only the JSON body, without the status.
    const status = message.startsWith('{') ? 400 : statusIn(message, /\bstatus:? (\d{3})\b/);
    return { ...said, finish, error: { text: message, status } };
  },
};

function usersFile(env: Cli['env'], name: string): string {
  return join(env.CODEX_HOME ?? join(env.HOME, '.codex'), name);
}

async function catalogueWithoutTools({ model, query }: Cli): Promise<object> {
  const catalogue = parseJson((await query(LIST_MODELS)).stdout, catalogueSchema);
  if (!catalogue) throw new Error('codex did not list its models, so its tools cannot be turned off.');
  // Keep only the catalogue entries that may match the model, and the first, because codex rejects an empty catalogue.
  const entries = catalogue.models.filter(({ slug }, index) => index === 0 || model.startsWith(slug));
  return { models: entries.map((entry) => ({ ...entry, ...recipe.catalogueOverrides })) };
}

/** Writes flat TOML. JSON's syntax for strings, numbers and booleans is valid TOML. */
function tomlOf(config: Record<string, string | number | boolean | undefined>): string {
  return Object.entries(config)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join('');
}
