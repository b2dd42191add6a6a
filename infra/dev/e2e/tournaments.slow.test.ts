import { parse } from 'csv-parse/sync';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Estimate, MatchSummary, TournamentSummary, TournamentView } from '#contracts';
import { Arena } from '#harness/arena';
import { GATED_BOT, GATED_BOT_FILES, Gates } from '#harness/gated-bot';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { type Answer, MOCK_TOKENS, type ModelApi, type ModelCall, startModelApi } from '#harness/model-api';
import { Tournament } from '#harness/tournaments';
import { CLI_ENTRY } from '../../stack/services.ts';

const CALL_USD = 0.01;
const KEY = 'sk-dummy-0123456789';

let api: ModelApi;
let stack: LightStack;
let arena: Arena;
let isOverItsLimit = true;

/** The first column whose top cell is empty. */
function answer({ model, body }: ModelCall): Answer {
  if (model === 'keyed') return { text: `My key is ${KEY}` };
  if (model === 'stalling' && callsTo(model) === 3) return 'hang';
  if (model === 'limited' && isOverItsLimit) return { status: 401, message: 'No.' };
  return { text: String(/[.XO]( [.XO]){6}/.exec(body)![0].split(' ').indexOf('.')) };
}

beforeAll(async () => {
  api = await startModelApi(answer);
  const price = `{ input: 0, output: ${(CALL_USD * 1e6) / MOCK_TOKENS.output} }`;
  const model = (name: string, concurrency: number) =>
    `  ${name}: { kind: api, provider: openai-compatible, base_url: "${api.url}/v1", model: ${name}, concurrency: ${concurrency}, price: ${price} }`;
  const agents = [
    'agents:',
    `  gated: ${GATED_BOT}`,
    model('serial', 1),
    model('parallel', 4),
    model('limited', 4),
    model('stalling', 1),
    `  keyed: { kind: api, provider: openai-compatible, base_url: "${api.url}/v1", model: keyed, api_key_env: MINE }`,
  ].join('\n');
  stack = await startLightStack({
    agents,
    files: GATED_BOT_FILES,
    runners: 2,
    env: { MINE: KEY },
    without: ['mongodb', 'analyst'],
  });
  arena = new Arena(stack.url);
});
afterAll(() => Promise.all([stack?.stop(), api?.stop()]));

const callsTo = (model: string) => api.calls.filter((call) => call.model === model).length;

describe('a cap on cost', () => {
  // With 8 matches waiting for it, an agent that takes one call at a time still has only one in flight.
  test.each([
    ['serial', 1],
    ['parallel', 4],
  ])(
    'is passed by no more than the calls in flight (%s), and raising it goes on',
    async (model, inFlight) => {
      const tournament = await Tournament.start(arena, {
        agents: [model, 'random'],
        pairs: 4,
        max_cost_usd: 10 * CALL_USD,
      });
      await tournament.until({ status: 'paused', reason: expect.stringContaining('max_cost_usd') });
      await expect.poll(async () => (await tournament.view()).spend.calls - callsTo(model)).toBe(0);
      expect(await tournament.steer('resume')).toMatchObject({ status: 409 });
      expect(callsTo(model)).toBeGreaterThanOrEqual(10);
      expect(callsTo(model)).toBeLessThan(10 + inFlight);

      await tournament.steer('resume', { max_cost_usd: 100 });
      const { cost_usd } = await tournament.until({ status: 'finished', played: 8 });
      expect(cost_usd).toBeCloseTo(callsTo(model) * CALL_USD);
    },
  );
});

test('an agent that is refused waits with the reason shown while the others play, and loses no game by it', async () => {
  const tournament = await Tournament.start(arena, { agents: ['limited', 'random', 'greedy'], pairs: 2 });
  const { waiting } = await tournament.until({
    status: 'running',
    played: 4,
    running: [],
    waiting: [{ agent: 'limited' }],
  });
  expect(waiting[0]).toMatchObject({ reason: expect.stringContaining('401'), retry_at: expect.any(String) });
  isOverItsLimit = false;
  await tournament.steer('resume');
  await tournament.until({ status: 'finished', played: 12, given_up: 0, waiting: [] });
  expect((await tournament.matches()).filter(({ rated }) => rated)).toHaveLength(12);
});

test('a pause keeps the answers under way and makes no more calls; a cancel ends the running matches', async () => {
  const gates = new Gates(stack.dir, 4);
  const tournament = await Tournament.start(arena, {
    agents: ['gated', 'parallel'],
    pairs: 3,
    concurrency: 1,
  });
  await gates.reached(4);
  const before = api.calls.length;
  expect(await tournament.steer('pause')).toMatchObject({
    status: 'paused',
    running: [{ agent_a: 'gated' }],
  });
  gates.open(4);
  await tournament.until({
    spend: { calls: 1, unpriced_calls: 1 },
    cost_usd: null,
    running: [{ moves: expect.objectContaining({ length: 5 }) }],
  });

  await tournament.steer('cancel');
  await tournament.until({ status: 'cancelled', played: 0, running: [] });
  expect(await tournament.matches()).toMatchObject([
    { status: 'cancelled', detail: 'Its tournament was cancelled.' },
  ]);
  expect(api.calls).toHaveLength(before);
  expect(await tournament.steer('resume')).toMatchObject({ status: 409 });
});

test('a call that a cancel breaks off is in the spend', async () => {
  const gates = new Gates(stack.dir, 4);
  const tournament = await Tournament.start(arena, { agents: ['gated', 'random'], pairs: 1, concurrency: 1 });
  await gates.reached(4);
  await tournament.steer('cancel');
  await tournament.until({ status: 'cancelled', spend: { calls: 1, unpriced_calls: 1 }, cost_usd: null });
  gates.open(4);
});

test('one seed gives one set of openings, and one Idempotency-Key one tournament', async () => {
  const request = { agents: ['random', 'greedy'], pairs: 3, seed: 9 };
  const start = async (key: string) =>
    (await (await arena.post('/api/tournaments', request, { 'idempotency-key': key })).json()) as {
      tournament_id: string;
    };
  const [first, again, second] = [await start('a'), await start('a'), await start('b')];
  expect(again).toEqual(first);
  const openingsOf = async ({ tournament_id }: typeof first) => {
    const tournament = new Tournament(arena, tournament_id);
    await tournament.until({ status: 'finished' });
    return (await tournament.matches()).map(({ opening }) => opening.join('')).sort();
  };
  expect(await openingsOf(second)).toEqual(await openingsOf(first));
});

test('a viewer gets the tournament as it changes, on one connection', async () => {
  const { id } = await Tournament.start(arena, {
    agents: ['minimax', 'random'],
    pairs: 5,
    format: 'gauntlet',
  });
  let view: TournamentView | undefined;
  for await (const { data } of arena.events(`/api/events?topics=tournament:${id}`)) {
    view = data as TournamentView;
    if (view.status === 'finished') break;
  }
  expect(view).toMatchObject({ played: 10, pairings: [{ agent_a: 'minimax', agent_b: 'random' }] });
});

test("exports carry the model's configuration, but not its key", async () => {
  const id = await arena.start('keyed', 'random');
  await arena.watch(id);
  expect(api.calls.at(-1)?.headers.authorization).toContain(KEY);
  for (const rows of ['matches', 'turns']) {
    const exported = await (await arena.get(`/api/export?rows=${rows}&format=jsonl&agent=keyed`)).text();
    expect(exported).toContain('"provider":"openai-compatible"');
    expect(exported).not.toContain(KEY);
  }
});

test.each(['/api/agents', '/api/roster', '/api/leaderboard'])('%s gives pages, if asked to', async (path) => {
  await arena.play('random', 'greedy');
  await expect.poll(async () => (await arena.json<unknown[]>(path)).length).toBeGreaterThan(1);
  const first = await arena.get(`${path}?limit=1`);
  expect(await first.json()).toHaveLength(1);
  expect(first.headers.get('link')).toMatch(new RegExp(`^<${path}\\?limit=1&cursor=.+>; rel="next"$`));
});

test('an estimate rests on earlier games, and starts nothing', async () => {
  const estimate = (await (
    await arena.post('/api/tournaments/estimate', { agents: ['parallel', 'random'], pairs: 50 })
  ).json()) as Estimate;
  expect(estimate).toMatchObject({
    matches: 100,
    cost_usd: expect.closeTo(estimate.calls * CALL_USD),
    duration_ms: expect.any(Number),
  });
  expect(estimate.agents[0]?.basis).toMatch(/its \d+ earlier games/);
});

test.each([
  [{ agents: ['random'] }, 'takes 2 to 24 agents'],
  [{ agents: ['random', 'greedy', 'random'] }, '"random" is named twice'],
  [{ agents: ['random', 'nobody'] }, 'There is no agent "nobody"'],
  [{ agents: ['random', 'human'] }, '"human" cannot enter'],
  [{ agents: Array.from({ length: 25 }, (_, place) => `bot${place}`) }, 'takes 2 to 24 agents'],
  [
    { agents: ['random', 'greedy', 'minimax'], pairs: 5000 },
    'at most 20000. With these agents, pairs may be up to 3333',
  ],
  [{ pairs: 0 }, 'pairs is a whole number from 1 to 5000'],
  [{ format: 'knockout' }, '"round_robin"|"gauntlet"'],
  [{ max_cost: 5 }, 'max_cost_usd'],
  [{ agents: ['gated', 'serial'], max_cost_usd: 5 }, 'needs a price for "gated". In agora.yaml, add "price:'],
])('%j is refused before anything starts', async (wrong, detail) => {
  const count = async () => (await arena.json<TournamentSummary[]>('/api/tournaments')).length;
  const before = await count();
  const response = await arena.post('/api/tournaments', { agents: ['random', 'greedy'], pairs: 1, ...wrong });
  expect(await response.json()).toMatchObject({ status: 400, detail: expect.stringContaining(detail) });
  expect(await count()).toBe(before);
});

describe('agora tournament', () => {
  test('prints the estimate, the progress, the standings and the ratings', async () => {
    const { stdout, exitCode } = await stack.agora('tournament', 'minimax', 'random', '--pairs', '3');
    expect(stdout).toMatch(
      /Estimate: 6 matches.*6 of 6 played · finished · cost \$0\.00.*1 +minimax.*Rating/s,
    );
    expect(exitCode).toBe(0);
  });

  test('shows a cost with a timeout in it as a lower bound, and counts the timeout towards the cap', async () => {
    const terms = ['--pairs', '2', '--concurrency', '1', '--timeout', '3', '--max-cost', '0.05'];
    const { stdout } = await stack.agora('tournament', 'stalling', 'random', ...terms);
    expect(stdout).toMatch(/paused · cost ≥ \$0\.0400 of \$0\.0500 · estimated total \$0\.\d+ · 5 calls/);
    expect(stdout).toContain('an estimated $0.0100 on 1 call of unknown cost');
    expect(callsTo('stalling')).toBe(5);
    const csv = await stack.agora('leaderboard', '--tournament', 'latest', '--format', 'csv');
    // The random bot decides how many games end before the cap, so the figure is worked out from those games.
    const ended = await arena.json<MatchSummary[]>('/api/history?agent=stalling&status=finished');
    const turns = (await Promise.all(ended.map(({ id }) => arena.detail(id)))).flatMap(
      (match) => match.turns,
    );
    const answered = turns.filter(({ agent, column }) => agent === 'stalling' && column !== null).length;
    const rows = parse<Record<string, string>>(csv.stdout, { columns: true });
    const row = rows.find(({ agent }) => agent === 'stalling');
    expect(answered).toBeGreaterThanOrEqual(2);
    expect(row?.cost_is_lower_bound).toBe('true');
    expect(Number(row?.cost_per_game_usd)).toBeCloseTo((answered * CALL_USD) / ended.length, 6);
    await stack.agora('tournament', 'cancel', 'latest');
  });

  test('says how to go on from a cap, and exits with 2', async () => {
    const { stdout, exitCode } = await stack.agora(
      'tournament',
      'serial,random',
      '--pairs',
      '1',
      '--max-calls',
      '1',
    );
    expect([exitCode, stdout]).toEqual([2, expect.stringContaining('reached its max_calls of 1')]);
    const [, id = ''] = /agora tournament resume (\S+)`/.exec(stdout) ?? [];
    const resumed = await stack.agora('tournament', 'resume', id, '--no-max-calls', '--json');
    expect(JSON.parse(resumed.stdout)).toMatchObject({ status: 'finished', played: 2, max_calls: null });
  });

  test('detaches on Ctrl+C, and the tournament goes on', async () => {
    const gates = new Gates(stack.dir, 4);
    const command = execa(process.execPath, [CLI_ENTRY, 'tournament', 'gated', 'random', '--pairs', '1'], {
      env: stack.env,
      extendEnv: false,
      reject: false,
    });
    onTestFinished(() => void command.kill('SIGKILL'));
    let printed = '';
    command.stdout.on('data', (chunk) => (printed += chunk));
    await expect.poll(() => printed).toContain('of 2 played');
    command.kill('SIGINT');
    const { exitCode, stderr } = await command;
    expect([exitCode, stderr]).toEqual([130, expect.stringContaining('the tournament goes on')]);
    gates.open(4);
    const followed = await stack.agora('tournament', 'follow', /follow (\S+)`/.exec(stderr)![1]!, '--json');
    expect(JSON.parse(followed.stdout)).toMatchObject({ status: 'finished', played: 2 });
  });
});
