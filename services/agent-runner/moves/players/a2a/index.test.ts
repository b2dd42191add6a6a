import { describe, expect, test } from 'vitest';
import { MAX_REPLY_BYTES } from '#contracts';
import { agentOf, ask, KEY } from '../../../testing/agents.ts';
import type { Agent } from '../../agent.ts';
import { askForMove } from '../../ask-for-move.ts';
import {
  CARD_PATH,
  cardFor,
  type Outcome,
  said,
  startScriptedAgent,
  task,
} from './testing/scripted-agent.ts';
import { startCurrentAgent, startOldAgent } from './testing/sdk-agents.ts';
import { startSite } from './testing/site.ts';
import { MAX_RESPONSE_BYTES } from './transport.ts';

const rival = (url: string, more: object = {}) => agentOf({ kind: 'a2a', url, ...more });
const THREE = said({ text: '3' });

function askIn(agent: Agent, matchId: string, moves: number[], signal = new AbortController().signal) {
  return askForMove(agent, { moves, faults: [], timeout_ms: 60_000, conversation_id: matchId }, signal);
}

describe.each([
  ['1.0', startCurrentAgent],
  ['0.3', startOldAgent],
])('an agent on the official %s server', (_, start) => {
  test('plays, and its card is fetched once', async () => {
    const remote = await start(() => 5);
    const agent = rival(remote.url);
    expect(await agent.player.diagnose()).toBeNull();
    expect(remote.visits).toEqual([]);

    expect(await ask(agent)).toMatchObject({
      reading: { column: 5 },
      attempt: { reply: '{"column":5}', model: 'Rival 2.1', cost_usd: null },
    });
    await ask(agent);
    expect(remote.visits.map(({ path }) => path)).toEqual([CARD_PATH, '/rpc', '/rpc']);
  });

  test('has one context for each seat of a match, whichever runner asks', async () => {
    const remote = await start();
    await askIn(rival(remote.url), 'one', []);
    await askIn(rival(remote.url), 'one', [3, 3]);
    await askIn(rival(remote.url), 'one', [3]);
    await askIn(rival(remote.url), 'two', []);
    const contexts = remote.turns.map(({ contextId }) => contextId);
    expect(contexts.map((id) => contexts.indexOf(id))).toEqual([0, 0, 2, 3]);
  });
});

test('a move is asked for in text and as data', async () => {
  const remote = await startScriptedAgent(() => THREE);
  const { attempt } = await askIn(rival(remote.url), 'one', [0, 0, 0, 0, 0, 0, 3]);
  const board = expect.arrayContaining([[...'X..X...']]);
  const position = { side: 'O', moves: [0, 0, 0, 0, 0, 0, 3], board, legal_columns: [1, 2, 3, 4, 5, 6] };
  expect(remote.calls[0]?.params.message?.parts).toEqual([
    { text: attempt.prompt },
    { data: { game: 'connect_four', match_id: 'one', ...position } },
  ]);
});

describe('its card', () => {
  test.each(['/team/rival', '/team/rival/', '/team/rival/.well-known/agent.json'])(
    'is found from %s, at the older path and in the shape of 0.2',
    async (path) => {
      const remote = await startOldAgent(() => 2);
      const card = { name: 'Old', url: `${remote.url}/rpc`, protocolVersion: '0.2.5' };
      remote.routes['/team/rival/.well-known/agent.json'] = () => ({ json: card });
      const agent = rival(remote.url + path);
      expect(await ask(agent)).toMatchObject({ reading: { column: 2 }, attempt: { model: 'Old' } });
      expect(await agent.identify()).toEqual(await rival(`${remote.url}/team/rival`).identify());
    },
  );

  test('may offer only HTTP+JSON', async () => {
    const site = await startSite();
    site.routes[CARD_PATH] = () => cardFor(`${site.url}/v1`, 'HTTP+JSON');
    site.routes['/v1/message:send'] = () => ({ json: THREE.result });
    expect((await ask(rival(site.url))).reading).toEqual({ column: 3 });
  });

  test.each([
    [{ status: 404 }, 'provider_refused', /no A2A agent card/],
    [{ json: { hello: 'world' } }, 'provider_refused', /no A2A agent card/],
    [cardFor('rival.example:443', 'GRPC'), 'provider_refused', /neither JSON-RPC/],
    [{ status: 502 }, 'provider_unavailable', /HTTP 502/],
  ])("as %j is the provider's fault", async (answer, kind, message) => {
    const site = await startSite();
    site.routes[CARD_PATH] = () => answer;
    expect(await ask(rival(site.url))).toMatchObject({
      reading: { fault: { kind, message: expect.stringMatching(message) } },
      attempt: { cost_usd: 0 },
    });
  });
});

describe('its reply', () => {
  const inTask = (...args: Parameters<typeof task>) => ({ result: { task: task(...args) } });
  const readingOf = async (outcome: Outcome) =>
    (await ask(rival((await startScriptedAgent(() => outcome)).url))).reading;

  test.each<[string, Outcome]>([
    ['a data part', said({ data: { column: 4 } })],
    ['a data part behind its reasons', said({ text: 'X threatens column 2.' }, { data: { column: 4 } })],
    ['JSON in text', said({ text: '```json\n{"column": 4.0}\n```' })],
    ['a bare column', said({ text: '4' })],
    ['a final answer', said({ text: 'Column 3 is taken, and 2 is weak.\nFinal Answer: 4' })],
    ["a task's status", inTask('COMPLETED', [{ text: '4' }])],
    ["a task's artifact", inTask('COMPLETED', [{ text: 'Done in 2 steps.' }], [{ text: '4' }])],
    ["a paused task's question", inTask('INPUT_REQUIRED', [{ text: 'I play column 4. Your move?' }])],
  ])('is read from %s', async (_, outcome) => {
    expect(await readingOf(outcome)).toEqual({ column: 4 });
  });

  test.each<[string, Outcome, string]>([
    ['no column', said({ text: 'What a fine game.' }), 'invalid_reply'],
    ['our own data', said({ data: { moves: [3], legal_columns: [4] } }), 'invalid_reply'],
    ['only a file', said({ url: 'https://rival.example/4' }), 'invalid_reply'],
    ['a question', inTask('INPUT_REQUIRED', [{ text: 'Which side am I?' }]), 'invalid_reply'],
    ['a failed task', inTask('FAILED', [{ text: '4' }]), 'agent_error'],
    ['a rejected task', inTask('REJECTED'), 'agent_error'],
    ['an internal error', { error: { code: -32603, message: 'It broke.' } }, 'agent_error'],
    ['too long a text', said({ text: '4'.padEnd(MAX_REPLY_BYTES + 1) }), 'provider_refused'],
    [
      'too large a response',
      said({ text: '4' }, { raw: 'A'.repeat(MAX_RESPONSE_BYTES) }),
      'provider_refused',
    ],
    ['only a thought', said({ text: '4', metadata: { adk_thought: true } }), 'provider_refused'],
    ['a task that wants a login', inTask('AUTH_REQUIRED'), 'provider_refused'],
    ['an unknown method', { error: { code: -32601, message: 'What?' } }, 'provider_refused'],
    ['no A2A', { json: 'Welcome' }, 'provider_unavailable'],
  ])('is no move when it is %s', async (_, outcome, kind) => {
    expect(await readingOf(outcome)).toMatchObject({ fault: { kind } });
  });

  test('is waited for while its task works', async () => {
    const outcomes = [
      inTask('SUBMITTED'),
      { result: task('WORKING', [{ text: '1' }]) },
      { result: task('COMPLETED', [], [{ text: '6' }]) },
    ];
    const remote = await startScriptedAgent(() => outcomes.shift() ?? THREE);
    expect((await ask(rival(remote.url))).reading).toEqual({ column: 6 });
    expect(remote.calls.map(({ method }) => method)).toEqual(['SendMessage', 'GetTask', 'GetTask']);
  });
});

describe('an agent that refuses', () => {
  test('data is asked in text alone', async () => {
    const refusal = { error: { code: -32005, message: 'Text only.' } };
    const remote = await startScriptedAgent(({ params }) => (params.message?.parts[1] ? refusal : THREE));
    expect((await ask(rival(remote.url))).reading).toEqual({ column: 3 });
  });

  test('our context keeps the one that it made', async () => {
    const remote = await startScriptedAgent(({ params }) =>
      (params.message?.contextId ?? 'mine') === 'mine'
        ? { result: { task: { ...task('COMPLETED', [{ text: '3' }]), contextId: 'mine' } } }
        : { error: { code: -32602, message: 'No such context.' } },
    );
    const agent = rival(remote.url);
    await askIn(agent, 'one', []);
    expect((await askIn(agent, 'one', [3, 3])).reading).toEqual({ column: 3 });
    const sent = remote.calls.map(({ params }) => params.message?.contextId);
    expect(sent).toEqual([expect.stringMatching(/^[\da-f-]{36}$/), undefined, 'mine']);
  });
});

describe('a task is cancelled', () => {
  test('when the clock runs out', async () => {
    const remote = await startScriptedAgent(({ method }) => ({
      result: method === 'SendMessage' ? { task: task('WORKING') } : task('WORKING'),
    }));
    expect((await ask(rival(remote.url, { timeout_ms: 1500 }))).reading).toMatchObject({
      fault: { kind: 'timeout' },
    });
    await expect
      .poll(() => remote.calls.at(-1))
      .toMatchObject({ method: 'CancelTask', params: { id: 'task-1' } });
  });

  test('when a send is cut short, even though it never named the task', async () => {
    const remote = await startCurrentAgent(() => new Promise(() => {}));
    const match = new AbortController();
    const answer = askIn(rival(remote.url), 'one', [], match.signal);
    await expect.poll(() => remote.turns).toHaveLength(1);
    match.abort();
    expect((await answer).reading).toBeNull();
    await expect.poll(() => remote.cancelled).toHaveLength(1);
  });
});

describe('its provider', () => {
  const priced = { price: { call: 0.5 }, api_key_env: 'SESAME' };

  test.each([
    [
      { status: 429, headers: { 'retry-after': '7' } },
      { kind: 'provider_unavailable', retry_after_ms: 7000 },
    ],
    [{ status: 503 }, { kind: 'provider_unavailable' }],
    [{ status: 401 }, { kind: 'provider_refused', message: expect.stringContaining('SESAME') }],
  ])('is at fault for %j, which costs nothing', async (answer, fault) => {
    const remote = await startScriptedAgent(() => ({ ...answer, json: `Not with ${KEY}.` }));
    expect(await ask(rival(remote.url, priced))).toMatchObject({
      reading: { fault },
      attempt: { cost_usd: 0, stderr: expect.stringContaining('Not with [secret].') },
    });
  });

  test('is at fault when it has gone away', async () => {
    const remote = await startScriptedAgent(() => THREE);
    const agent = rival(remote.url, priced);
    expect((await ask(agent)).attempt.cost_usd).toBe(0.5);
    remote.stop();
    for (const asked of [agent, rival(remote.url, priced)]) {
      expect(await ask(asked)).toMatchObject({
        reading: { fault: { kind: 'provider_unavailable', message: expect.stringContaining('be reached') } },
        attempt: { cost_usd: 0 },
      });
    }
  });
});

describe('its entry', () => {
  test.each([
    [{}, /url: must be an http or https address/],
    [{ url: 'rival.example' }, /url: must be an http or https address/],
    [{ url: 'https://me:secret@rival.example/' }, /url: must hold no login or query/],
    [{ url: 'https://rival.example/?key=secret' }, /url: must hold no login or query/],
    [{ url: 'https://rival.example/', api_key_env: '$TOKEN' }, /api_key_env: must be the name/],
    [{ url: 'https://rival.example/', price: { input: 1, output: 2 } }, /price each call instead/],
  ])('%j is refused', (entry, message) => {
    expect(() => agentOf({ kind: 'a2a', ...entry })).toThrow(message);
  });

  test('says when its token is not set', async () => {
    const agent = rival('https://rival.example/', { api_key_env: 'RIVAL_TOKEN' });
    expect(await agent.player.diagnose()).toMatch(/RIVAL_TOKEN is not set/);
  });

  test('has a config_id that follows its address and prompt, and not its token', async () => {
    const entries = [
      {},
      { api_key_env: 'SESAME' },
      { url: 'https://rival.example/b' },
      { prompt: '{board}' },
    ];
    const identities = await Promise.all(
      entries.map((more) => rival('https://rival.example', more).identify()),
    );
    const ids = identities.map(({ config_id }) => config_id);
    expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3]);
  });
});
