import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { ProcessResult } from '../../process/index.ts';
import { type Adapter, type Call, type Cli, type Launch, type Report, SYSTEM_PROMPT } from './adapter.ts';
import type { CliError } from './fault.ts';
import { countSchema, parseJson, statusIn, usageOf } from './output.ts';

const LOGIN_FILE = 'oauth_creds.json';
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
  .object({ tokens: z.object({ prompt: countSchema, candidates: countSchema, thoughts: countSchema }) })
  .transform(({ tokens }) => ({ input: tokens.prompt, output: tokens.candidates + tokens.thoughts }));

const resultSchema = z.object({
  response: z.string().optional(),
  stats: z.object({ models: z.record(z.string(), modelStatsSchema) }).catch({ models: {} }),
  error: z.object({ message: z.string(), code: z.int().catch(0) }).optional(),
});

export const gemini: Adapter = {
  defaultModel: 'gemini-3.8-flash',
  packageName: '@google/gemini-cli',
  loginRemedy: 'Run "gemini" and sign in with Google, or set GEMINI_API_KEY.',
  variables: [
    ...['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL', 'GEMINI_CLI_HOME'],
    ...['GOOGLE_CLOUD_ACCESS_TOKEN', 'GOOGLE_CLOUD_PROJECT', 'CODE_ASSIST_ENDPOINT'],
  ],
  recipe,
  selfTest: ['--version'],
  hasCredentials,
  prepare,
  read,
};

function storedLogin(env: Cli['env']): string {
  return join(env.GEMINI_CLI_HOME ?? env.HOME, '.gemini', LOGIN_FILE);
}

async function hasCredentials({ env }: Cli): Promise<boolean> {
  return 'GEMINI_API_KEY' in env || 'GOOGLE_CLOUD_ACCESS_TOKEN' in env || existsSync(storedLogin(env));
}

async function prepare({ model, env, home }: Call): Promise<Launch> {
  const folder = join(home, '.gemini');
  const systemPrompt = join(home, 'system.md');
  const selectedType = 'GEMINI_API_KEY' in env ? 'gemini-api-key' : 'oauth-personal';
  const settings = { ...recipe.settings, security: { auth: { selectedType } } };
  await mkdir(folder);
  await writeFile(join(folder, 'settings.json'), JSON.stringify(settings));
  await writeFile(systemPrompt, recipe.systemPrompt);
  // Gemini loads the first .env above its folder, and anyone may write one to /tmp.
  await writeFile(join(home, '.env'), '');
  // A refresh replaces the link and not the user's file. That does no harm: Google's refresh tokens are reusable.
  if (selectedType === 'oauth-personal') await symlink(storedLogin(env), join(folder, LOGIN_FILE));
  return {
    args: [...recipe.args, `--model=${model}`],
    env: {
      GEMINI_CLI_HOME: home,
      GEMINI_SYSTEM_MD: systemPrompt,
      GEMINI_CLI_NO_RELAUNCH: 'true',
      // Without this, a lapsed login waits for someone to sign in.
      NO_BROWSER: 'true',
      ...(selectedType === 'oauth-personal' && { GOOGLE_GENAI_USE_GCA: 'true' }),
    },
  };
}

function read({ stdout, stderr, ending }: ProcessResult): Report {
  const result = lastResultIn(stdout) ?? lastResultIn(stderr);
  const usage = usageOf(result?.stats.models ?? {});
  if (ending.kind === 'exited' && ending.code === LOGIN_FAILED_CODE) {
    return { ...usage, error: { text: result?.error?.message ?? stderr, status: 401 } };
  }
  if (!result) return { error: startUpError(stderr) ?? retriedError(stderr) };
  // An empty answer comes with an error beside it, but it is the model's answer all the same.
  if (result.response === '' || !result.error) return { ...usage, reply: result.response };
  const { message: text, code } = result.error;
  return { ...usage, error: { text, status: stderr.includes('ModelNotFoundError') ? 404 : code } };
}

/** A result is indented JSON, which on stderr follows stack traces. */
function lastResultIn(text: string): z.infer<typeof resultSchema> | undefined {
  return parseJson(text.match(/^\{$.*?^\}$/gms)?.at(-1) ?? '', resultSchema);
}

/** Under a login, gemini asks Google about the account before it calls the model. */
function startUpError(stderr: string): CliError | undefined {
  const text = /^An unexpected critical error occurred.*/m.exec(stderr)?.[0];
  return text === undefined ? undefined : { text, status: statusIn(text, /\(Status: (\d{3})\)/) };
}

/** Some models' policies retry whatever the settings say, so gemini may be stopped in the middle of an outage. */
function retriedError(stderr: string): CliError | undefined {
  const text = stderr.match(/^Attempt \d+ failed.*/gm)?.at(-1);
  return text === undefined ? undefined : { text, isOutage: true };
}
