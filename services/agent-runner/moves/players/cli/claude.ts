import { z } from 'zod';
import { type Adapter, type Finish, type Launch, type Report, SYSTEM_PROMPT } from './adapter.ts';
import { countSchema, parseJsonLines, usageOf } from './output.ts';
import { succeeded } from './query.ts';

const recipe = {
  args: [
    ...['--print', '--output-format', 'json', '--no-session-persistence', '--system-prompt', SYSTEM_PROMPT],
    ...['--tools', '', '--strict-mcp-config', '--disable-slash-commands'],
    // These flags ignore the user's settings files but keep the user's login, which --bare would not.
    ...['--safe-mode', '--restricted', '--setting-sources', ''],
  ],
  env: {
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
  },
};

/** Flags that make claude print the reasoning. They do not affect play, so they are kept out of the `config_id`. */
const SHOW_REASONING = ['--verbose', '--thinking-display', 'summarized'];

const modelUsageSchema = z
  .object({
    inputTokens: countSchema,
    cacheReadInputTokens: countSchema,
    cacheCreationInputTokens: countSchema,
    outputTokens: countSchema,
    thinkingTokens: countSchema,
    costBasis: z.string().optional(),
  })
  .transform((usage) => ({
    input: usage.inputTokens + usage.cacheReadInputTokens + usage.cacheCreationInputTokens,
    output: usage.outputTokens,
    cached_input: usage.cacheReadInputTokens,
    cache_write: usage.cacheCreationInputTokens,
    reasoning: usage.thinkingTokens,
    isPriced: usage.costBasis !== 'unknown',
  }));

const resultSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  result: z.string().default(''),
  errors: z.array(z.string()).catch([]),
  stop_reason: z.string().nullish(),
  api_error: z.string().nullish(),
  api_error_status: z.int().nullish(),
  modelUsage: z.record(z.string(), modelUsageSchema).catch({}),
  total_cost_usd: z.number().catch(0),
});

const assistantSchema = z.object({
  type: z.literal('assistant'),
  message: z.object({ content: z.array(z.object({ thinking: z.string().optional() })) }),
});

export const claude: Adapter = {
  defaultModel: 'opus',
  packageName: '@anthropic-ai/claude-code',
  loginRemedy: 'Run "claude auth login", or set ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN.',
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  variables: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_CUSTOM_HEADERS', 'CLAUDE_CONFIG_DIR'],
  recipe,
  hasLogin: async ({ query }) => succeeded(await query(['--setting-sources', '', 'auth', 'status'])),

  async prepare({ model, hasKey, home }): Promise<Launch> {
    return {
      args: [...recipe.args, ...SHOW_REASONING, `--model=${model}`],
      // Use a temporary config folder only with an API key. A stored login's keychain entry and lock are tied to the
      // user's own folder.
      env: hasKey ? { ...recipe.env, CLAUDE_CONFIG_DIR: home } : recipe.env,
    };
  },

  read({ stdout }): Report {
    // With --verbose, the one line of output is a list of all the messages.
    const messages = parseJsonLines(stdout, z.unknown());
    const result = messages.flatMap((message) => resultSchema.safeParse(message).data ?? []).at(-1);
    if (!result) return {};
    const blocks = messages.flatMap(
      (message) => assistantSchema.safeParse(message).data?.message.content ?? [],
    );
    // Ignore the reported cost if claude does not know the model, because claude then guesses a price.
    const isPriced =
      result.total_cost_usd > 0 && Object.values(result.modelUsage).every((used) => used.isPriced);
    const report = {
      ...usageOf(result.modelUsage),
      costUsd: isPriced ? result.total_cost_usd : undefined,
      reasoning: blocks.flatMap(({ thinking }) => thinking || []).join('\n\n') || undefined,
      finish: finishOf(result),
    };
    if (!result.is_error) return { ...report, reply: result.result };
    const text = [result.result, ...result.errors].join('\n').trim();
    return { ...report, error: { text, status: result.api_error_status ?? undefined } };
  },
};

function finishOf({ stop_reason, api_error }: z.infer<typeof resultSchema>): Finish | undefined {
  if (stop_reason === 'max_tokens' || api_error === 'max_output_tokens') return 'length';
  return stop_reason === 'refusal' ? 'content_filter' : undefined;
}
