import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { z } from 'zod';
import { parseJson } from '#contracts';
import { type Adapter, type Finish, type Launch, type Report, SYSTEM_PROMPT } from './adapter.ts';
import type { CliError } from './fault.ts';
import { LOGIN_FILE, loginProblem, PROJECT_VARIABLES, storedLogin } from './gemini-login.ts';
import { countSchema, parseJsonLines, readIfPresent, statusIn, usageOf } from './output.ts';
import { finishIn, telemetryFile } from './telemetry-file.ts';

const LOGIN_FAILED_CODE = 41;

const recipe = {
  args: ['--skip-trust', '--extensions', 'none', '--output-format', 'json'],
  systemPrompt: SYSTEM_PROMPT,
  settings: {
    tools: { core: [] },
    skills: { enabled: false },
    hooksConfig: { enabled: false },
    context: { includeDirectoryTree: false },
    general: { enableAutoUpdate: false, maxAttempts: 1 },
    privacy: { usageStatisticsEnabled: false },
  },
};

const modelStatsSchema = z
  .object({
    api: z.object({ errorsByType: z.record(z.string(), z.unknown()) }).catch({ errorsByType: {} }),
    tokens: z.object({
      prompt: countSchema,
      cached: countSchema,
      candidates: countSchema,
      thoughts: countSchema,
    }),
  })
  .transform(({ api, tokens }) => ({
    input: tokens.prompt,
    output: tokens.candidates + tokens.thoughts,
    cached_input: tokens.cached,
    reasoning: tokens.thoughts,
    errors: Object.keys(api.errorsByType),
  }));

/** A line of the chat log that gemini saves in its home folder. Only that log contains the model's reasoning. */
const savedReplySchema = z.object({
  type: z.literal('gemini'),
  thoughts: z.array(z.object({ subject: z.string(), description: z.string() })).catch([]),
});

/** Gemini's codes for a response with no usable text. Other codes, such as a bad tool call, count as an empty reply. */
const EMPTY_BECAUSE: Record<string, Finish> = {
  MAX_TOKENS_EXCEEDED: 'length',
  SAFETY_BLOCKED: 'content_filter',
  RECITATION_BLOCKED: 'content_filter',
  OTHER_BLOCKED: 'content_filter',
  THINKING_ONLY_RESPONSE: 'only_reasoning',
};

const resultSchema = z.object({
  response: z.string().optional(),
  stats: z.object({ models: z.record(z.string(), modelStatsSchema) }).catch({ models: {} }),
  error: z.object({ type: z.string().optional(), message: z.string(), code: z.int().catch(0) }).optional(),
});

export const gemini: Adapter = {
  defaultModel: 'gemini-3.8-flash',
  packageName: '@google/gemini-cli',
  loginRemedy:
    'Run "gemini" and sign in with an account that has Gemini Code Assist Standard or Enterprise, or set GEMINI_API_KEY.',
  keys: ['GEMINI_API_KEY', 'GOOGLE_CLOUD_ACCESS_TOKEN'],
  variables: ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_CLI_HOME', ...PROJECT_VARIABLES, 'CODE_ASSIST_ENDPOINT'],
  recipe,
  hasLogin: async ({ env }) => existsSync(storedLogin(env)),
  loginProblem,

  async prepare({ model, env, home }): Promise<Launch> {
    const folder = join(home, '.gemini');
    const systemPrompt = join(home, 'system.md');
    const selectedType = 'GEMINI_API_KEY' in env ? 'gemini-api-key' : 'oauth-personal';
    const settings = { ...recipe.settings, security: { auth: { selectedType } } };
    await mkdir(folder);
    await writeFile(join(folder, 'settings.json'), JSON.stringify(settings));
    await writeFile(systemPrompt, recipe.systemPrompt);
    // Gemini loads the nearest .env above its working folder. This empty one hides any that another user put in /tmp.
    await writeFile(join(home, '.env'), '');
    // Link the user's login into the temporary home. Gemini replaces the link when it refreshes the token, so the
    // user's file keeps its old token. That is harmless, because Google's refresh tokens are reusable.
    if (selectedType === 'oauth-personal') await symlink(storedLogin(env), join(folder, LOGIN_FILE));
    return {
      args: [...recipe.args, `--model=${model}`],
      env: {
        GEMINI_CLI_HOME: home,
        GEMINI_SYSTEM_MD: systemPrompt,
        GEMINI_CLI_NO_RELAUNCH: 'true',
        GEMINI_TELEMETRY_ENABLED: 'true',
        GEMINI_TELEMETRY_TARGET: 'local',
        GEMINI_TELEMETRY_LOG_PROMPTS: 'false',
        GEMINI_TELEMETRY_OUTFILE: telemetryFile(home),
        // Without NO_BROWSER, gemini waits for someone to sign in when the login has expired.
        NO_BROWSER: 'true',
        ...(selectedType === 'oauth-personal' && { GOOGLE_GENAI_USE_GCA: 'true' }),
      },
    };
  },

  async read({ stdout, stderr, ending }, { home }): Promise<Report> {
    const result = lastResultIn(stdout) ?? lastResultIn(stderr);
    const usage = usageOf(result?.stats.models ?? {});
    if (ending.kind === 'exited' && ending.code === LOGIN_FAILED_CODE) {
      return { ...usage, error: { text: result?.error?.message ?? stderr, status: 401 } };
    }
    if (!result) return { error: startUpError(stderr) ?? retriedError(stderr) };
    const { response: reply, error, stats } = result;
    if (!error) return { ...usage, reply, reasoning: await thoughtsIn(home), finish: await finishIn(home) };
    const { message: text, code, type } = error;
    if (type !== 'INVALID_STREAM')
      return { ...usage, error: { text, status: stderr.includes('ModelNotFoundError') ? 404 : code } };
    const cause = Object.values(stats.models).at(-1)?.errors.at(-1) ?? '';
    if (cause === 'NO_FINISH_REASON') return { ...usage, reply, error: { text, isOutage: true } };
    return { ...usage, reply, finish: EMPTY_BECAUSE[cause] };
  },
};

async function thoughtsIn(home: string): Promise<string | undefined> {
  const [file] = await glob('.gemini/tmp/*/chats/*.jsonl', { cwd: home, absolute: true, dot: true });
  const chat = file ? await readIfPresent(file) : '';
  const thoughts = parseJsonLines(chat, savedReplySchema).at(-1)?.thoughts ?? [];
  return (
    thoughts.map(({ subject, description }) => `${subject}\n${description}`.trim()).join('\n\n') || undefined
  );
}

/**
 * The last result in gemini's output. A result is indented JSON, and a log message may directly follow its last brace.
 */
function lastResultIn(text: string): z.infer<typeof resultSchema> | undefined {
  return (text.match(/^\{$.*?^\}/gms) ?? []).flatMap((json) => parseJson(json, resultSchema) ?? []).at(-1);
}

/** The error from gemini's start-up, when it checks a stored login with Google before calling the model. */
function startUpError(stderr: string): CliError | undefined {
  const text = stderr
    .match(/^(?:Error authenticating|An unexpected critical error occurred).*/gm)
    ?.join('\n');
  if (text === undefined) return undefined;
  return { text, status: statusIn(text, /\(Status: (\d{3})\)/), isBeforeCall: true };
}

/** The last error that gemini retried. It retries some models despite our settings, and may time out while doing so. */
function retriedError(stderr: string): CliError | undefined {
  const text = stderr.match(/^Attempt \d+ failed.*/gm)?.at(-1);
  return text === undefined ? undefined : { text, isOutage: true };
}
