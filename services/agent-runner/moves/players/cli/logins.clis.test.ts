/** Subscription logins, as far as a mock can stand in for them: each is a dummy, stored as its CLI stores one. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startModelApi } from '#harness/model-api';
import type { Environment } from '../../../process/index.ts';
import { CLI_NAMES, type CliName, cliPlayer, DEFAULT_MODELS } from './index.ts';
import { createUser, PLANTED, writeFiles } from './testing/real-clis.ts';

const jwt = (claims: object) =>
  [{ alg: 'none' }, claims, {}]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');

const YEAR_2100_S = 4_102_444_800;
const TOKEN = `gho_${jwt({ exp: YEAR_2100_S })}`;
const ID_TOKEN = jwt({
  'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'me' },
});
const GITHUB_USER = { host: 'https://github.com', login: 'me' };

interface Login {
  /** Where the CLI finds its vendor. */
  env: Environment;
  files: Record<string, string | object>;
  /** What the vendor answers before the model is called. */
  documents: Record<string, object>;
}

const LOGINS: Record<CliName, (url: string) => Login> = {
  claude: (url) => ({
    env: { ANTHROPIC_BASE_URL: url },
    files: {
      '.claude/.credentials.json': {
        claudeAiOauth: {
          accessToken: TOKEN,
          refreshToken: 'unused',
          expiresAt: YEAR_2100_S * 1000,
          scopes: ['user:inference'],
          subscriptionType: 'pro',
        },
      },
    },
    documents: {},
  }),
  gemini: (url) => ({
    env: { CODE_ASSIST_ENDPOINT: url },
    // The one kind of Google login that says where to refresh it; the others are checked with Google itself.
    files: {
      '.gemini/oauth_creds.json': {
        type: 'external_account_authorized_user',
        client_id: 'me',
        client_secret: 'dummy',
        refresh_token: 'old',
        token_url: `${url}/token`,
      },
    },
    documents: {
      '/token': { access_token: TOKEN, expires_in: 3600 },
      '/v1internal:loadCodeAssist': { currentTier: { id: 'standard-tier' }, cloudaicompanionProject: 'mine' },
    },
  }),
  copilot: (url) => ({
    env: { COPILOT_API_URL: url, COPILOT_DEBUG_GITHUB_API_URL: url },
    files: {
      '.copilot/config.json': `// This file is managed automatically.\n${JSON.stringify({
        authTokens: { 'https://github.com:me': { token: TOKEN } },
        loggedInUsers: [GITHUB_USER],
        lastLoggedInUser: GITHUB_USER,
      })}`,
    },
    documents: {
      '/copilot_internal/user': {
        login: 'me',
        chat_enabled: true,
        copilot_plan: 'individual',
        endpoints: { api: url },
      },
      '/models': {
        data: [
          {
            id: DEFAULT_MODELS.copilot,
            name: 'Mock',
            model_picker_enabled: true,
            policy: { state: 'enabled' },
            supported_endpoints: ['/chat/completions'],
            capabilities: {
              type: 'chat',
              family: DEFAULT_MODELS.copilot,
              supports: { streaming: true, tool_calls: true },
              limits: { max_context_window_tokens: 200_000, max_prompt_tokens: 128_000 },
            },
          },
        ],
      },
    },
  }),
  codex: (url) => ({
    env: { OPENAI_BASE_URL: `${url}/v1`, CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${url}/token` },
    files: {
      '.codex/auth.json': {
        auth_mode: 'chatgpt',
        tokens: { id_token: ID_TOKEN, access_token: jwt({ exp: 1 }), refresh_token: 'old', account_id: 'me' },
        last_refresh: '2020-01-01T00:00:00Z',
      },
    },
    documents: { '/token': { id_token: ID_TOKEN, access_token: TOKEN, refresh_token: 'new' } },
  }),
};

async function setUp(cli: CliName, extra: Environment = {}) {
  const documents = {};
  const api = await startModelApi(
    ({ headers }) =>
      headers.authorization === `Bearer ${TOKEN}` ? { text: '3' } : { status: 401, message: 'Who?' },
    documents,
  );
  onTestFinished(api.stop);
  const login = LOGINS[cli](api.url);
  Object.assign(documents, login.documents);
  const user = createUser(api.url);
  vi.stubEnv('TMPDIR', user.env.TMPDIR);
  const player = cliPlayer({ cli, model: DEFAULT_MODELS[cli], env: { ...login.env, ...extra } }, user.env);
  return {
    api,
    user,
    player,
    documents,
    logIn: () => writeFiles(user.env.HOME, login.files),
    ask: () => player.ask({ prompt: 'Your move.', moves: [], signal: new AbortController().signal }),
  };
}

describe.each(CLI_NAMES)('%s', (cli) => {
  test("plays on a stored login, with no tools and none of the user's files", async () => {
    const { api, user, player, logIn, ask } = await setUp(cli);
    logIn();
    expect(await player.diagnose()).toBeNull();
    const { fault, reply, stderr } = await ask();
    expect({ fault, reply }, stderr).toEqual({ reply: '3' });
    expect(api.calls).toMatchObject([{ tools: [] }]);
    expect(JSON.stringify(api.calls)).not.toContain(PLANTED);
    expect(existsSync(user.trace)).toBe(false);
  });

  test('is not blamed when its vendor cannot be reached at all', async () => {
    const { api, logIn, ask } = await setUp(cli);
    logIn();
    await api.stop();
    const { fault, stderr } = await ask();
    // Gemini reports a login that it cannot check as one that has lapsed.
    expect(fault?.kind, stderr).toBe(cli === 'gemini' ? 'provider_refused' : 'provider_unavailable');
  });

  test('with no credentials gives the remedy, and is refused if asked anyway', async () => {
    const { player, ask } = await setUp(cli);
    expect(await player.diagnose()).toMatch(new RegExp(`^${cli} is not logged in\\. Run "${cli}`));
    const { fault, reply, stderr } = await ask();
    expect({ fault, reply }, stderr).toMatchObject({
      reply: '',
      fault: { kind: 'provider_refused', message: expect.stringContaining('no valid key or login') },
    });
  });
});

test.each([
  ['claude', 'CLAUDE_CODE_OAUTH_TOKEN'],
  ['gemini', 'GOOGLE_CLOUD_ACCESS_TOKEN'],
  ['copilot', 'COPILOT_GITHUB_TOKEN'],
] as const)('%s plays on the login token in %s', async (cli, variable) => {
  const { api, player, ask } = await setUp(cli, { [variable]: TOKEN });
  expect(await player.diagnose()).toBeNull();
  const { fault, reply, stderr } = await ask();
  expect({ fault, reply }, stderr).toEqual({ reply: '3' });
  expect(api.calls).toMatchObject([{ tools: [] }]);
});

test("codex saves a refreshed login in the user's own file, under the user's own lock", async () => {
  const { user, logIn, ask } = await setUp('codex');
  logIn();
  await ask();
  const stored = JSON.parse(readFileSync(join(user.env.HOME, '.codex/auth.json'), 'utf8'));
  expect(stored.tokens).toMatchObject({ access_token: TOKEN, refresh_token: 'new' });
  expect(existsSync(join(user.env.HOME, '.codex/auth.lock'))).toBe(true);
});

const ineligible = (reasonCode: string, reasonMessage: string) => ({
  currentTier: { id: 'free-tier' },
  ineligibleTiers: [{ tierId: 'free-tier', reasonCode, reasonMessage }],
});

test.each([
  [ineligible('UNSUPPORTED_CLIENT', 'This client is no longer supported.'), /personal accounts/],
  [ineligible('UNSUPPORTED_LOCATION', 'It is not currently available in your location.'), /region/],
  [{ currentTier: { id: 'standard-tier' } }, /needs a project/],
  [
    {
      ineligibleTiers: [{ reasonCode: 'VALIDATION_REQUIRED', reasonMessage: 'Verify.', validationUrl: 'x' }],
    },
    /wants it verified/,
  ],
])('gemini is refused, at no cost, when Google says %j', async (account, message) => {
  const { api, documents, logIn, ask } = await setUp('gemini');
  Object.assign(documents, { '/v1internal:loadCodeAssist': account });
  logIn();
  const { fault, isUnbilled, stderr } = await ask();
  expect({ fault, isUnbilled }, stderr).toEqual({
    fault: { kind: 'provider_refused', message: expect.stringMatching(message) },
    isUnbilled: true,
  });
  expect(api.calls).toEqual([]);
});
