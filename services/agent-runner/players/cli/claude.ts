import { z } from 'zod';
import type { Environment, ProcessResult } from '../../process/index.ts';
import { type Adapter, type Call, type Cli, type Launch, type Report, SYSTEM_PROMPT } from './adapter.ts';
import { countSchema, parseJsonLines, usageOf } from './output.ts';
import { succeeded } from './query.ts';

const CREDENTIALS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];

const recipe = {
  args: [
    ...['--print', '--output-format', 'json', '--no-session-persistence', '--system-prompt', SYSTEM_PROMPT],
    ...['--tools', '', '--strict-mcp-config', '--disable-slash-commands'],
    // Unlike --bare, these shut out the user's files and keep the user's login.
    ...['--safe-mode', '--restricted', '--setting-sources', ''],
  ],
  env: {
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
  },
};

const modelUsageSchema = z
  .object({
    inputTokens: countSchema,
    cacheReadInputTokens: countSchema,
    cacheCreationInputTokens: countSchema,
    outputTokens: countSchema,
    costBasis: z.string().optional(),
  })
  .transform((usage) => ({
    input: usage.inputTokens + usage.cacheReadInputTokens + usage.cacheCreationInputTokens,
    output: usage.outputTokens,
    isPriced: usage.costBasis !== 'unknown',
  }));

const resultSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  result: z.string().default(''),
  errors: z.array(z.string()).catch([]),
  api_error_status: z.int().nullish(),
  modelUsage: z.record(z.string(), modelUsageSchema).catch({}),
  total_cost_usd: z.number().catch(0),
});

export const claude: Adapter = {
  defaultModel: 'opus',
  packageName: '@anthropic-ai/claude-code',
  loginRemedy: 'Run "claude auth login", or set ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN.',
  variables: [...CREDENTIALS, 'ANTHROPIC_BASE_URL', 'ANTHROPIC_CUSTOM_HEADERS', 'CLAUDE_CONFIG_DIR'],
  recipe,
  selfTest: ['--version'],
  hasCredentials,
  prepare,
  read,
};

function hasKey(env: Environment): boolean {
  return CREDENTIALS.some((name) => name in env);
}

async function hasCredentials({ env, query }: Cli): Promise<boolean> {
  return hasKey(env) || succeeded(await query(['--setting-sources', '', 'auth', 'status']));
}

async function prepare({ model, env, home }: Call): Promise<Launch> {
  return {
    args: [...recipe.args, `--model=${model}`],
    // A stored login works only in its own folder: the keychain entry and the lock on refreshing go by that path.
    env: hasKey(env) ? { ...recipe.env, CLAUDE_CONFIG_DIR: home } : recipe.env,
  };
}

function read({ stdout }: ProcessResult): Report {
  const result = parseJsonLines(stdout, resultSchema).at(-1);
  if (!result) return {};
  // For a model that it does not know, claude makes up a price.
  const isPriced =
    result.total_cost_usd > 0 && Object.values(result.modelUsage).every((used) => used.isPriced);
  const usage = { ...usageOf(result.modelUsage), costUsd: isPriced ? result.total_cost_usd : undefined };
  if (!result.is_error) return { ...usage, reply: result.result };
  const text = [result.result, ...result.errors].join('\n').trim();
  return { ...usage, error: { text, status: result.api_error_status ?? undefined } };
}
