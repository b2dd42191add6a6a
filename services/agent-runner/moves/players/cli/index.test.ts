/** Each CLI is played here by a shell script. The real ones are tested by `npm run test:clis`. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_REPLY_BYTES } from '#contracts';
import { scratchFolder } from '#harness/run';
import { CLI_NAMES, type CliName, cliFingerprint, cliPlayer } from './index.ts';

const CATALOGUE = `[ "$1" = debug ] && exec echo '{"models":[{"slug":"m"}]}'`;

function fake(cli: CliName, script: string, { own = {}, host = {} } = {}) {
  const home = scratchFolder('cli');
  writeFileSync(join(home, cli), `#!/bin/sh\n${CATALOGUE}\n${script}\n`, { mode: 0o755 });
  const player = cliPlayer(
    { cli, model: 'm', env: own },
    { HOME: home, PATH: `${home}:/usr/bin:/bin`, ...host },
  );
  const ask = (signal = new AbortController().signal) =>
    player.ask({ prompt: 'Your move.', moves: [], signal });
  return { player, ask, home, read: (name: string) => readFileSync(join(home, name), 'utf8') };
}

const print = (...lines: string[]) => `cat <<'END'\n${lines.join('\n')}\nEND\n`;
const printJson = (...events: object[]) => print(...events.map((event) => JSON.stringify(event)));
const claudeResult = (fields: object) => printJson({ type: 'result', is_error: false, ...fields });

describe.each(CLI_NAMES)('%s', (cli) => {
  test("runs in an empty folder that is then removed, and sees no secret but its own vendor's", async () => {
    const keys = {
      claude: 'ANTHROPIC_API_KEY',
      gemini: 'GEMINI_API_KEY',
      copilot: 'GH_TOKEN',
      codex: 'OPENAI_API_KEY',
    };
    const host = Object.fromEntries(
      [...Object.values(keys), 'NATS_URL', 'AGORA_TOKEN'].map((name) => [name, 's3cret']),
    );
    const { ask, read } = fake(cli, 'env > ~/env; ls -A > ~/files; printf %s "$PWD" > ~/cwd', { host });
    await ask();
    expect(read('env').match(/^\w+(?==s3cret$)/gm)).toEqual([keys[cli]]);
    expect(read('files')).toBe('');
    expect(existsSync(read('cwd'))).toBe(false);
  });

  test.each([
    ['echo 3; echo oops >&2; exit 7', /^The CLI exited with code 7\. /, 'provider_refused'],
    ['echo 3; echo oops >&2', /^The CLI ended without an answer\. /, 'provider_refused'],
    ['echo 3; echo oops >&2; kill -KILL $$', /^The CLI was killed by SIGKILL\. /, 'provider_unavailable'],
  ])('gives no reply, and no rated fault, after "%s"', async (script, message, kind) => {
    expect(await fake(cli, script).ask()).toEqual({
      reply: '',
      stderr: 'oops',
      fault: { kind, message: expect.stringMatching(message) },
    });
  });

  test('says how to install it', async () => {
    const player = cliPlayer({ cli, model: 'm', env: {} }, { PATH: scratchFolder('empty') });
    expect(await player.diagnose()).toMatch(
      /is not on the runner's PATH\. Install it with "npm install -g @/,
    );
  });
});

test("an agent's own variables override the runner's, and an empty one removes it", async () => {
  const host = { ANTHROPIC_API_KEY: 'key', ANTHROPIC_BASE_URL: 'theirs' };
  const { ask, read } = fake('claude', 'env > ~/env', {
    host,
    own: { ANTHROPIC_API_KEY: '', ANTHROPIC_BASE_URL: 'mine' },
  });
  await ask();
  expect(read('env').match(/^(ANTHROPIC|CLAUDE_CONFIG).*/gm)).toEqual(['ANTHROPIC_BASE_URL=mine']);
});

test('a model cannot claim an outage', async () => {
  const result = 'API Error: 429 usage limit, connection refused';
  expect(await fake('claude', claudeResult({ result })).ask()).toEqual({ reply: result, stderr: '' });
});

test('an answer of the largest size arrives whole', async () => {
  const { reply, fault } = await fake('claude', claudeResult({ result: '3'.repeat(MAX_REPLY_BYTES) })).ask();
  expect([reply.length, fault]).toEqual([MAX_REPLY_BYTES, undefined]);
});

test('a failed call keeps what it cost, and its error goes to stderr', async () => {
  const modelUsage = {
    helper: { inputTokens: 5, outputTokens: 1 },
    main: { inputTokens: 10, cacheReadInputTokens: 100, cacheCreationInputTokens: 1000, outputTokens: 20 },
  };
  const failure = {
    is_error: true,
    result: 'API Error: 529',
    api_error_status: 529,
    total_cost_usd: 0.25,
    modelUsage,
  };
  expect(await fake('claude', `${claudeResult(failure)}exit 1`).ask()).toEqual({
    reply: '',
    stderr: 'API Error: 529',
    model: 'main',
    tokens: { input: 1115, output: 21, cached_input: 100, cache_write: 1000 },
    costUsd: 0.25,
    fault: { kind: 'provider_unavailable', message: 'The model provider failed (HTTP 529).' },
  });
});

test("gemini's thoughts count as output", async () => {
  const stats = { models: { flash: { tokens: { prompt: 10, candidates: 2, thoughts: 30 } } } };
  const { ask } = fake('gemini', print('A notice', JSON.stringify({ response: '3', stats }, null, 2)));
  expect(await ask()).toMatchObject({ reply: '3', model: 'flash', tokens: { input: 10, output: 32 } });
});

test("gemini's answer is found when a late log message follows it on the same line", async () => {
  const { ask } = fake(
    'gemini',
    print(`${JSON.stringify({ response: '3' }, null, 2)}Failed: {`, '  code: 404', '}'),
  );
  expect(await ask()).toEqual({ reply: '3', stderr: '' });
});

test("codex's warnings are not errors, and its last message is the reply", async () => {
  const item = (type: string, text: string) => ({ type: 'item.completed', item: { type, text } });
  const events = printJson(
    { type: 'error', message: 'Connection is slow' },
    ...[item('agent_message', 'Let me see'), item('agent_message', '3'), item('reasoning', '4')],
    { type: 'turn.completed', usage: {} },
  );
  expect(await fake('codex', events).ask()).toEqual({ reply: '3', reasoning: '4', stderr: '' });
});

test('codex is not run if its tools cannot be turned off', async () => {
  const { ask, player, home } = fake('codex', '');
  writeFileSync(join(home, 'codex'), '#!/bin/sh\nexit 2');
  expect(await player.diagnose()).toMatch(/fails\. Reinstall or update codex/);
  await expect(ask()).rejects.toThrow('its tools cannot be turned off');
});

test.each([
  ['gemini', 'An unexpected critical error occurred: Try later (Status: 503)', 'provider_unavailable'],
  ['gemini', 'An unexpected critical error occurred: x is not a function', 'provider_refused'],
  ['copilot', 'Error: Failed to load models: access denied by Copilot policy.', 'provider_refused'],
  ['copilot', 'Error: Failed to load models\n\nError: 503 Try later\n\nRun /login', 'provider_unavailable'],
  ['copilot', 'Error: Failed to load models\n\nError: 403 No seat', 'provider_refused'],
] as const)('%s failing to start with %j is %s', async (cli, stderr, kind) => {
  expect(await fake(cli, `exec >&2\n${print(stderr)}exit 1`).ask()).toMatchObject({
    stderr,
    fault: { kind },
  });
});

describe('a CLI that retries by itself', () => {
  const refusal = printJson({
    type: 'model.call_failure',
    data: { statusCode: 401, errorMessage: 'Expired' },
  });

  test.each([
    ['copilot', refusal, 'provider_refused'],
    [
      'gemini',
      'echo "Attempt 1 failed with status 503. Retrying with backoff..." >&2',
      'provider_unavailable',
    ],
  ] as const)("reports the provider's fault when %s is aborted meanwhile", async (cli, script, kind) => {
    const { ask, home } = fake(cli, `${script}\ntouch ~/retrying; sleep 120`);
    const controller = new AbortController();
    const response = ask(controller.signal);
    await expect.poll(() => existsSync(join(home, 'retrying'))).toBe(true);
    controller.abort();
    expect((await response).fault?.kind).toBe(kind);
  });

  test('has no fault if it recovers', async () => {
    const answer = printJson({ type: 'assistant.message', data: { content: '3', model: 'real' } });
    expect(await fake('copilot', refusal + answer).ask()).toEqual({ reply: '3', model: 'real', stderr: '' });
  });
});

test('diagnosis seldom starts the CLI, yet soon notices a login', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { player, home, read } = fake(
    'claude',
    'echo "$1" >> ~/runs; [ "$1" = --version ] || [ -e ~/login ]',
  );
  const problems = await Promise.all([player.diagnose(), player.diagnose()]);
  expect([...problems, await player.diagnose()]).toEqual(
    Array(3).fill(expect.stringMatching(/not logged in/)),
  );

  writeFileSync(join(home, 'login'), '');
  vi.advanceTimersByTime(20_000);
  expect(await player.diagnose()).toBeNull();
  expect(read('runs')).toBe('--version\n--setting-sources\n--setting-sources\n');
});

describe('a stored Google login', () => {
  const idToken = (claims: object) => `x.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.x`;
  const PERSONAL = { refresh_token: 'dummy', id_token: idToken({ email: 'me@gmail.com' }) };

  test.each([
    [PERSONAL, {}, expect.stringMatching(/personal accounts\. Set GEMINI_API_KEY/)],
    [{ refresh_token: 'dummy' }, {}, expect.stringMatching(/personal accounts/)],
    [PERSONAL, { GEMINI_API_KEY: 'dummy' }, null],
    [PERSONAL, { GOOGLE_CLOUD_PROJECT: 'licensed' }, null],
    [{ id_token: idToken({ hd: 'firm.example' }) }, {}, null],
  ])('%j with %j is listed rightly', async (login, host, problem) => {
    const { player, home } = fake('gemini', 'true', { host });
    mkdirSync(join(home, '.gemini'));
    writeFileSync(join(home, '.gemini/oauth_creds.json'), JSON.stringify(login));
    expect(await player.diagnose()).toEqual(problem);
  });
});

test('a fingerprint holds the system prompt', () => {
  expect(cliFingerprint('claude')).toContain('You are playing Connect Four.');
});
