import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { boardOf, type MatchSummary } from '#contracts';
import { Arena, type SeenEvent } from '#harness/arena';
import { GATED_BOT, GATED_BOT_FILES, Gates } from '#harness/gated-bot';
import { type Stack, startStack } from '#harness/stack';
import { DRAWN_GAME, X_WINS } from '../../../contracts/testing/fixtures.ts';

const UNKNOWN_ID = '00000000-0000-4000-8000-000000000000';
const BOTS = { agent_a: 'random', agent_b: 'random' };

let stack: Stack;
let arena: Arena;

beforeAll(async () => {
  stack = await startStack({
    agents: `agents: { gated: ${GATED_BOT} }`,
    files: GATED_BOT_FILES,
    without: ['mongodb', 'analyst'],
  });
  arena = new Arena(stack.url);
});
afterAll(() => stack?.stop());

const countMatches = async () => (await arena.json<unknown[]>('/api/history?limit=500')).length;

async function expectProblem(pending: Promise<Response>, status: number, detail: string) {
  const response = await pending;
  expect(response.headers.get('content-type')).toContain('application/problem+json');
  expect({ code: response.status, ...((await response.json()) as object) }).toMatchObject({
    code: status,
    status,
    detail: expect.stringContaining(detail),
  });
}

describe('a match', () => {
  test('has a live state, and is in history while it runs', async () => {
    const gates = new Gates(stack.dir, 3);
    const id = await arena.start('gated', 'gated');
    await gates.reached(3);
    const moves = [0, 1, 0];
    expect(await arena.json(`/api/game/${id}`)).toMatchObject({
      id,
      status: 'playing',
      moves,
      board: boardOf(moves),
      current_player: 'O',
      winner: null,
      reason: null,
    });
    expect(await arena.json('/api/history?status=playing')).toMatchObject([{ id, moves, ended_at: null }]);
    gates.open(3);
    await arena.watch(id);
    await expectProblem(arena.post(`/api/game/${id}/cancel`), 409, 'already finished');
  });

  test("shows the specification's prompt, and keeps it with the reply", async () => {
    const match = await arena.play('gated', 'gated', { opening: [0, 1, 0] });
    expect(match).toMatchObject({ opening: [0, 1, 0], moves: X_WINS, is_draw: false, winner: 'gated' });
    expect(match.turns[0]).toMatchObject({
      ply: 3,
      player: 'O',
      column: 1,
      attempts: [{ reply: '1\n', tokens: null, cost_usd: null }],
    });
    expect(match.turns[0]?.attempts[0]?.prompt?.split('\n')).toEqual([
      'You are playing Connect Four. You are player O.',
      '',
      'Current board state:',
      ...Array(4).fill('. . . . . . .'),
      'X . . . . . .',
      'X O . . . . .',
      '',
      'Columns are numbered 0-6 from left to right.',
      'Choose a column to drop your piece.',
      'Respond with ONLY a single digit (0-6) representing your chosen column.',
    ]);
  });

  test('can be drawn', async () => {
    const match = await arena.play('minimax', 'greedy', { opening: DRAWN_GAME.slice(0, 40) });
    expect(match).toMatchObject({ reason: 'draw', is_draw: true, winner: null, moves: DRAWN_GAME });
  });

  test('is named in the logs of the engine, the runner and history', async () => {
    const { id } = await arena.play('gated', 'gated');
    const folder = join(stack.home, 'logs');
    const mentions = () =>
      readdirSync(folder).filter((name) =>
        readFileSync(join(folder, name), 'utf8').includes(`"match_id":"${id}"`),
      );
    await expect.poll(() => mentions().sort().join()).toMatch(/agent-runner.*game-engine.*history/);
  });

  test('starts once for one Idempotency-Key', async () => {
    const before = await countMatches();
    const start = (body: object) => arena.post('/api/game/start', body, { 'idempotency-key': 'once' });
    const answers = await Promise.all([1, 2, 3, 4].map(async () => (await start(BOTS)).text()));
    expect(new Set(answers).size).toBe(1);
    await expectProblem(start({ ...BOTS, opening: [3] }), 422, 'another body');
    expect(await countMatches()).toBe(before + 1);
  });
});

describe("a match's stream", () => {
  let id: string;
  let live: SeenEvent[];

  beforeAll(async () => {
    id = await arena.start('gated', 'gated');
    live = await arena.watch(id);
  });

  test('tells the whole match, the same however late it is opened', async () => {
    const turn = ['agent_thinking', 'agent_moved', 'board_update'];
    expect(live.map(({ event }) => event)).toEqual([
      'board_update',
      ...X_WINS.flatMap(() => turn),
      'game_over',
    ]);
    expect(live[3]?.data).toMatchObject({ board: boardOf([0]), current_player: 'O', last_move: [0, 0] });
    expect(live.at(-1)?.data).toMatchObject({
      winner: 'gated',
      winner_player: 'X',
      reason: 'connect_four',
      winning_cells: [
        [0, 0],
        [1, 0],
        [2, 0],
        [3, 0],
      ],
    });
    expect(await arena.watch(id)).toEqual(live);
  });

  test('resumes right behind any event', async () => {
    for (const [place, { id: after }] of live.entries()) {
      expect(await arena.watch(id, `?after=${after}`)).toEqual(live.slice(place + 1));
    }
    expect(await arena.watch(id, `?after=${live[0]?.id}`, { 'last-event-id': live[5]!.id })).toEqual(
      live.slice(6),
    );
    expect((await arena.get(`/api/game/${id}/stream?after=${live.at(-1)?.id}`)).status).toBe(204);
  });

  test('shares a connection with other topics, and one id resumes them all', async () => {
    const gates = new Gates(stack.dir, 2);
    const running = await arena.start('gated', 'gated');
    const path = `/api/events?topics=matches,match:${id},match:${running}`;
    const seen: SeenEvent[] = [];
    for await (const event of arena.events(path)) if (seen.push(event) === 10) break;
    for await (const event of arena.events(path, { 'last-event-id': seen.at(-1)!.id })) {
      seen.push(event);
      if (event.data.game_id === running && event.event === 'agent_thinking' && event.data.ply === 2)
        gates.open(2);
      if (seen.length === 2 * live.length + 1) break;
    }
    const namesOf = (game: string) =>
      seen.filter(({ data }) => data.game_id === game).map(({ event }) => event);
    expect([namesOf(id), namesOf(running)]).toEqual(
      [live, live].map((events) => events.map(({ event }) => event)),
    );
    expect(seen.filter(({ event }) => event === 'match_changed')).toMatchObject([
      { data: { id: running, status: 'finished' } },
    ]);
  });
});

test('history pages by its Link header, newest first, keeping the filter', async () => {
  const ids: string[] = [];
  for (const [a, b] of [
    ['greedy', 'random'],
    ['random', 'greedy'],
    ['greedy', 'greedy'],
    ['random', 'greedy'],
  ]) {
    ids.unshift((await arena.play(a!, b!)).id);
    await arena.play('random', 'random');
  }
  const pages: string[][] = [];
  for (let next: string | undefined = '/api/history?agent=greedy&limit=2'; next; ) {
    const response = await arena.get(next);
    pages.push(((await response.json()) as MatchSummary[]).map((match) => match.id));
    next = /^<(.+)>; rel="next"$/.exec(response.headers.get('link') ?? '')?.[1];
  }
  expect(pages.slice(0, 2)).toEqual([ids.slice(0, 2), ids.slice(2)]);
  expect(pages.flat()).toEqual(
    (await arena.json<MatchSummary[]>('/api/history?agent=greedy')).map((match) => match.id),
  );
});

describe('bad input', () => {
  test.each([
    [
      { ...BOTS, agent_b: 'nobody' },
      400,
      'There is no agent "nobody". These can play: random, greedy, minimax',
    ],
    [{ ...BOTS, agent_b: 'a.>' }, 400, 'agent_b: an agent id is'],
    [{ agent_a: 'random' }, 400, 'agent_b:'],
    [{ ...BOTS, timeout: 5 }, 400, 'the fields are agent_a, agent_b, opening, move_timeout_ms, seed, rated'],
    [{ ...BOTS, move_timeout_ms: 0 }, 400, 'move_timeout_ms: a move timeout is'],
    [{ ...BOTS, opening: [3, 7] }, 400, 'ply 1 (column 7) is off the board'],
    [{ ...BOTS, opening: [3, 3, 3, 3, 3, 3, 3] }, 400, 'ply 6 (column 3) is into a full column'],
    [{ ...BOTS, opening: X_WINS }, 400, 'X connects four'],
    [[], 400, 'body:'],
    ['', 400, 'body:'],
    ['{"agent_a": ', 400, 'not valid JSON'],
    [`"${'x'.repeat(70_000)}"`, 413, 'larger than 65536 bytes'],
  ])('starts nothing (%#)', async (body, status, detail) => {
    const before = await countMatches();
    await expectProblem(arena.post('/api/game/start', body), status, detail);
    expect(await countMatches()).toBe(before);
  });

  test('a form is not taken for JSON', async () => {
    await expectProblem(
      arena.post('/api/game/start', BOTS, { 'content-type': 'text/plain' }),
      415,
      'Content-Type',
    );
  });

  test.each([
    ['/api/game/*', 400, 'a match id is a UUID'],
    ['/api/game/%E0%A4%A/stream', 400, 'not a valid url'],
    [`/api/game/${UNKNOWN_ID}`, 404, 'There is no match'],
    [`/api/game/${UNKNOWN_ID}/stream`, 404, 'There is no match'],
    [`/api/game/${UNKNOWN_ID}/stream?after=x`, 400, 'not the id of an event'],
    [`/api/history/${UNKNOWN_ID}`, 404, 'There is no match'],
    ['/api/history?limit=0', 400, 'limit is a whole number from 1 to 500'],
    ['/api/history?status=over', 400, '"playing"|"finished"|"cancelled"'],
    ['/api/history?cursor=zzz', 400, 'cursor:'],
    ['/api/events?topics=everything', 400, 'a topic is'],
    ['/api/nothing', 404, '/api/docs'],
  ])('GET %s', (path, status, detail) => expectProblem(arena.get(path), status, detail));

  test('an unknown match cannot be cancelled', () =>
    expectProblem(arena.post(`/api/game/${UNKNOWN_ID}/cancel`), 404, 'There is no match'));
});

test('the routes and events describe themselves', async () => {
  const { paths } = await arena.json<{ paths: Record<string, unknown> }>('/api/openapi.json');
  expect(JSON.stringify(paths['/api/game/start'])).toContain('move_timeout_ms');
  expect(JSON.stringify(await arena.json('/api/asyncapi.json'))).toMatch(
    /agora\.match\.moved.*agora\.result\.recorded/,
  );
  expect((await arena.get('/api/docs')).headers.get('content-type')).toContain('text/html');
});
