import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { type Answer, MOCK_TOKENS, startModelApi } from '#harness/model-api';
import { CLI_NAMES, cliPlayer, DEFAULT_MODELS } from './index.ts';
import { createUser, DUMMY_KEY, KEY_VARIABLES, PLANTED } from './testing/real-clis.ts';
import { STREAMS, type Stream, THOUGHT, USED } from './testing/streams.ts';

const REPORTED = {
  claude: { model: expect.stringMatching(/^claude-opus-/), costUsd: expect.any(Number) },
  gemini: { model: DEFAULT_MODELS.gemini },
  copilot: { model: DEFAULT_MODELS.copilot },
  codex: {},
};

describe.each(CLI_NAMES)('%s with a key', (cli) => {
  /** The mock gives these answers in turn, and then the last for good. */
  async function setUp(answers: Answer[], model = DEFAULT_MODELS[cli]) {
    const api = await startModelApi((_, index) => answers[index] ?? answers.at(-1)!);
    onTestFinished(api.stop);
    const user = createUser(api.url);
    vi.stubEnv('TMPDIR', user.env.TMPDIR);
    const player = cliPlayer({ cli, model, env: KEY_VARIABLES[cli](api.url) }, user.env);
    const ask = (prompt = 'Your move.', signal = new AbortController().signal) =>
      player.ask({ prompt, moves: [], signal });
    return { api, user, player, ask };
  }

  test("answers in one call, with no tools and none of the user's files", async () => {
    const { api, user, player, ask } = await setUp([{ text: 'Column 3' }]);
    expect(await player.diagnose()).toBeNull();
    expect(api.calls).toEqual([]);

    const response = await ask(`Your move. @${join(user.env.TMPDIR, 'AGENTS.md')}`);

    expect(response).toEqual({
      reply: 'Column 3',
      stderr: expect.any(String),
      tokens: MOCK_TOKENS,
      ...REPORTED[cli],
    });
    expect(api.calls).toMatchObject([{ tools: [], body: expect.stringContaining('Your move.') }]);
    expect(JSON.stringify(api.calls)).toContain(DUMMY_KEY);
    expect(JSON.stringify(api.calls)).not.toContain(PLANTED);
    expect(existsSync(user.trace)).toBe(false);
  });

  test('offers no tools to a model that it does not know, and makes up no price', async () => {
    const { api, ask } = await setUp([{ text: '3' }], 'home-made-7b');
    const { reply, costUsd } = await ask();
    expect({ reply, costUsd }).toEqual({ reply: '3', costUsd: undefined });
    expect(api.calls).toMatchObject([{ model: 'home-made-7b', tools: [] }]);
  });

  test('does not run a shell call that the model makes anyway', async () => {
    const answers: Answer[] = [];
    const { api, user, ask } = await setUp(answers);
    answers.push({ shell: `touch ${user.trace}` }, { text: '3' });
    expect(await ask()).toMatchObject({ reply: '3', tokens: { output: 2 * MOCK_TOKENS.output } });
    expect(api.calls[1]?.body).toMatch(/no such tool|not found|does not exist|unsupported call/i);
    expect(existsSync(user.trace)).toBe(false);
  });

  test.each<[string, Answer]>([
    ['429', { status: 429, message: 'Slow down.' }],
    ['500', { status: 500, message: 'It broke.' }],
    ['a dropped connection', 'disconnect'],
  ])('leaves the retrying of %s to the runner', async (_, answer) => {
    const { api, ask } = await setUp([answer]);
    const response = await ask();
    expect(response).toMatchObject({ reply: '', fault: { kind: 'provider_unavailable' } });
    expect(response.costUsd).toBeUndefined();
    expect(api.calls).toHaveLength(1);
  });

  test.each([
    [{ status: 401, message: 'Who are you?' }, /no valid key or login/],
    [{ status: 404, message: 'No such thing.' }, /does not offer this model/],
    [{ status: 429, code: 'insufficient_quota', message: 'You exceeded your current quota.' }, /is used up/],
    [{ status: 403, message: 'Country, region, or territory not supported' }, /this region/],
  ])('is refused for good by %j', async (answer, message) => {
    const { ask } = await setUp([answer]);
    expect(await ask()).toMatchObject({
      reply: '',
      stderr: expect.stringMatching(/who are you|region|no such thing|quota|model|HTTP 40\d/i),
      fault: { kind: 'provider_refused', message: expect.stringMatching(message) },
    });
  });

  const streamOf = (stream: Stream): Answer => ({ events: STREAMS[cli](stream, DEFAULT_MODELS[cli]) });

  test('gives the reasoning apart from the reply, and counts cached and reasoning tokens', async () => {
    const { ask } = await setUp([streamOf({ text: '3', ending: 'done' })]);
    const { reply, reasoning, tokens, fault } = await ask();
    expect({ reply, reasoning, fault }).toEqual({ reply: '3', reasoning: THOUGHT });
    // Google charges nothing for writing to its implicit cache, and reports no such count.
    expect(tokens).toEqual({ ...USED, cache_write: cli === 'gemini' ? undefined : USED.cache_write });
  });

  const CUT = { kind: 'invalid_reply', cause: 'token_limit' };
  const BLOCKED = { kind: 'provider_refused', message: expect.stringContaining('safety filter') };

  test.each<[Stream, object]>([
    [{ text: '3', ending: 'cut' }, CUT],
    [{ text: '', ending: 'cut' }, CUT],
    [{ text: '3', ending: 'filtered' }, BLOCKED],
    [{ text: '', ending: 'filtered' }, BLOCKED],
  ])('plays no move from %j, and counts what it used', async (stream, fault) => {
    const { api, ask } = await setUp([streamOf(stream)]);
    const response = await ask();
    expect(response.fault).toMatchObject(fault);
    // Codex prints no usage for a turn that failed.
    expect(response.tokens?.output).toBe(cli === 'codex' ? undefined : api.calls.length * USED.output);
  });

  test.each<[string, Answer]>([
    ['a stream that breaks off', streamOf({ text: '3', ending: 'broken' })],
    ["a proxy's page", { raw: '<html>Sign in to the Wi-Fi</html>' }],
  ])('takes %s for an outage', async (_, answer) => {
    const { ask } = await setUp([answer]);
    expect((await ask()).fault?.kind).toBe('provider_unavailable');
  });

  test('stops when aborted, and blames nobody for a slow model', async () => {
    const { api, ask } = await setUp(['hang']);
    const controller = new AbortController();
    const response = ask('Your move.', controller.signal);
    await expect.poll(() => api.calls).toHaveLength(1);
    controller.abort();
    expect(await response).toEqual({ reply: '', stderr: expect.any(String) });
  });
});
