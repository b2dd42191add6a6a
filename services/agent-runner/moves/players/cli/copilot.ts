import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '#contracts';
import type { Adapter, Cli, Launch, Report } from './adapter.ts';
import type { CliError } from './fault.ts';
import { parseJsonLines, readIfPresent, statusIn, tokensNamed, usageOf } from './output.ts';
import { finishIn, telemetryFile } from './telemetry-file.ts';

const USAGE_FILE = 'usage.json';
/** The keys of config.json that say who is logged in and, where there is no keychain, hold the token. */
const LOGIN_KEY = /logged_?in_?user|^(?:copilot|auth)_?tokens$/i;

const recipe = {
  args: [
    // Turn off all tools by allowing only `none`, which is no tool's name. An empty list would allow every tool.
    ...['--available-tools=none', '--disable-builtin-mcps', '--no-custom-instructions', '--no-ask-user'],
    ...['--no-auto-update', '--output-format', 'json'],
  ],
};

const failureSchema = z.object({
  type: z.literal('model.call_failure'),
  data: z.object({ errorMessage: z.string().catch(''), statusCode: z.int().optional() }),
});

const eventSchema = z.discriminatedUnion('type', [
  failureSchema,
  z.object({
    type: z.literal('session.error'),
    data: z.object({ message: z.string(), statusCode: z.int().optional() }),
  }),
  z.object({
    type: z.literal('assistant.message'),
    data: z.object({
      content: z.string(),
      reasoningText: z.string().optional().catch(undefined),
      model: z.string().optional(),
    }),
  }),
]);

const tokensSchema = tokensNamed({
  input: 'inputTokens',
  output: 'outputTokens',
  cached_input: 'cacheReadTokens',
  cache_write: 'cacheWriteTokens',
  reasoning: 'reasoningTokens',
});
const modelMetricsSchema = z.object({ usage: tokensSchema }).transform(({ usage }) => usage);
const usageSchema = z.object({ modelMetrics: z.record(z.string(), modelMetricsSchema) });

export const copilot: Adapter = {
  defaultModel: 'claude-sonnet-5.5',
  packageName: '@github/copilot',
  loginRemedy:
    'Run "copilot login", or set COPILOT_GITHUB_TOKEN. With a provider of your own, check COPILOT_PROVIDER_API_KEY.',
  keys: ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN', 'COPILOT_PROVIDER_BASE_URL'],
  variables: [
    ...['COPILOT_PROVIDER_*', 'COPILOT_OFFLINE', 'COPILOT_API_URL', 'COPILOT_GH_HOST', 'GH_HOST'],
    ...['COPILOT_HOME', 'GH_CONFIG_DIR', 'DBUS_SESSION_BUS_ADDRESS'],
  ],
  recipe,

  async hasLogin({ env }): Promise<boolean> {
    if (JSON.stringify(await storedLogin(env)).includes('"login":')) return true;
    // Copilot falls back on the GitHub CLI's login.
    const ghFolder = env.GH_CONFIG_DIR ?? join(env.XDG_CONFIG_HOME ?? join(env.HOME, '.config'), 'gh');
    return /^\s+user:/m.test(await readIfPresent(join(ghFolder, 'hosts.yml')));
  },

  async prepare({ model, env, hasKey, home }): Promise<Launch> {
    if (!hasKey) await writeFile(join(home, 'config.json'), JSON.stringify(await storedLogin(env)));
    return {
      args: [...recipe.args, `--model=${model}`, '--usage-output-file', join(home, USAGE_FILE)],
      env: { COPILOT_HOME: home, COPILOT_OTEL_FILE_EXPORTER_PATH: telemetryFile(home) },
    };
  },

  async read({ stdout, stderr }, { home }): Promise<Report> {
    const usageFile = parseJson(await readIfPresent(join(home, USAGE_FILE)), usageSchema);
    const usage = usageOf(usageFile?.modelMetrics ?? {});
    // Only the last event counts: copilot may have recovered from a failure, or failed after a first message.
    const events = parseJsonLines(stdout, eventSchema);
    const last = events.at(-1);
    switch (last?.type) {
      case 'assistant.message':
        return {
          ...usage,
          model: last.data.model ?? usage.model,
          reply: last.data.content,
          reasoning: last.data.reasoningText,
          finish: await finishIn(home),
        };
      case 'model.call_failure':
        return { ...usage, error: errorOf(last) };
      case 'session.error': {
        // Copilot reports every 403 as a failed login, so add the provider's own error message.
        const failure = events.findLast((event) => event.type === 'model.call_failure');
        const text = `${last.data.message}\n${failure?.data.errorMessage ?? ''}`.trim();
        return { ...usage, error: { text, status: last.data.statusCode } };
      }
      default:
        return { ...usage, error: startUpError(stdout, stderr) };
    }
  },

  /** True only for an outage, which stops copilot at once. After other failures it may renew its token and recover. */
  reportsOutage(line: string): boolean {
    const failure = parseJson(line, failureSchema);
    return failure !== undefined && errorOf(failure).isOutage === true;
  },
};

async function storedLogin(env: Cli['env']): Promise<object> {
  const text = await readIfPresent(join(env.COPILOT_HOME ?? join(env.HOME, '.copilot'), 'config.json'));
  const config = parseJson(text.replace(/^\s*\/\/.*$/gm, ''), z.looseObject({})) ?? {};
  return Object.fromEntries(Object.entries(config).filter(([key]) => LOGIN_KEY.test(key)));
}

/** The error from copilot's start-up, when it checks the login and the model with GitHub. */
function startUpError(stdout: string, stderr: string): CliError | undefined {
  if (!/^Error\b/m.test(stderr)) return undefined;
  const status = statusIn(stderr, /^Error: (\d{3})\b/m);
  const isOutage = status === undefined && /token may still be valid|failed to load models/i.test(stderr);
  return { text: stderr, status, isOutage, isBeforeCall: stdout === '' };
}

function errorOf({ data }: z.infer<typeof failureSchema>): CliError {
  const { errorMessage: text, statusCode: status } = data;
  return { text, status, isOutage: status === undefined || status === 429 || status >= 500 };
}
