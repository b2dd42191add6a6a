import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Game, type Problem, startResponseSchema } from '#contracts';
import { Arena } from '#harness/arena';
import { GATED_BOT, GATED_BOT_FILES, Gates } from '#harness/gated-bot';
import { type Stack, startStack } from '#harness/stack';
import { X_WINS } from '../../../contracts/testing/fixtures.ts';

const TOKEN = 'operator-secret';

let stack: Stack;
let operator: Arena;
let guest: Arena;

beforeAll(async () => {
  stack = await startStack({
    agents: `agents: { gated: ${GATED_BOT} }`,
    files: GATED_BOT_FILES,
    env: { AGORA_TOKEN: TOKEN },
    without: ['mongodb', 'analyst'],
  });
  operator = new Arena(stack.url, { authorization: `Bearer ${TOKEN}` });
  guest = new Arena(stack.url);
});
afterAll(() => stack?.stop());

async function sit(agent_a: string, agent_b: string, rest: object = {}, headers = {}) {
  const { game_id: id, seat_tokens: seats } = startResponseSchema.parse(
    await (await operator.post('/api/game/start', { agent_a, agent_b, ...rest }, headers)).json(),
  );
  const move = async (seat_token: string | undefined, ply: number, column: number) =>
    (await (await guest.post(`/api/game/${id}/move`, { seat_token, ply, column })).json()) as Game | Problem;
  const moves = async () => (await guest.json<Game>(`/api/game/${id}`)).moves;
  return { id, seats, move, moves };
}

test('a seat plays a whole, unrated game with its token alone, also across a crash of the engine', async () => {
  const { id, seats, move, moves } = await sit('human', 'gated');
  expect(Object.keys(seats!)).toEqual(['X']);
  for (const ply of [0, 2, 4, 6]) {
    await expect.poll(moves).toHaveLength(ply);
    if (ply === 4) process.kill((await stack.pids('game-engine'))[0]!, 'SIGKILL');
    await expect.poll(() => move(seats?.X, ply, 0)).toMatchObject({ moves: X_WINS.slice(0, ply + 1) });
  }
  const match = await operator.result(id);
  expect(match).toMatchObject({
    winner: 'human',
    reason: 'connect_four',
    rated: false,
    spend_a: { calls: 0 },
  });
  expect(JSON.stringify([match, await guest.watch(id)]) + stack.output()).not.toContain(seats?.X);
  expect(await move(seats?.X, 7, 3)).toMatchObject({ status: 409, detail: 'The match has ended.' });
});

test('a stale, out-of-turn, illegal or foreign move is refused, and changes nothing', async () => {
  const { id, seats, move, moves } = await sit('human', 'human', { opening: [3, 3, 3, 3, 3, 3] });
  const other = await sit('human', 'human');
  const refusals = [
    [await move(seats?.X, 4, 0), 409, 'for ply 4, but the match is at ply 6'],
    [await move(seats?.O, 6, 0), 409, "It is X's turn"],
    [await move(seats?.X, 6, 7), 400, 'column'],
    [await move(other.seats?.X, 6, 0), 403, 'holds no seat'],
    [await move(undefined, 6, 0), 400, 'seat_token'],
  ] as const;
  for (const [answer, status, detail] of refusals)
    expect(answer).toMatchObject({ status, detail: expect.stringContaining(detail) });
  for (let slip = 0; slip < 4; slip++)
    expect(await move(seats?.X, 6, 3)).toMatchObject({
      status: 409,
      detail: expect.stringContaining('is full'),
    });
  expect(await moves()).toHaveLength(6);
  expect(await operator.detail(id)).toMatchObject({ status: 'playing', turns: [] });
});

test('of a doubled move, one is played', async () => {
  const gates = new Gates(stack.dir, 1);
  const { seats, move, moves } = await sit('human', 'gated');
  const answers = await Promise.all([2, 2, 2, 2].map((column) => move(seats?.X, 0, column)));
  expect(answers.map(({ status }) => status).sort()).toEqual([409, 409, 409, 'playing']);
  expect(await moves()).toEqual([2]);
  gates.open(1);
});

test('a seat has 15 minutes, unless the match says otherwise', async () => {
  const { id } = await sit('human', 'random');
  for await (const { event, data } of guest.events(`/api/game/${id}/stream`)) {
    if (event !== 'agent_thinking') continue;
    expect(data.timeout_ms).toBe(900_000);
    break;
  }
  expect(await operator.play('human', 'random', { move_timeout_ms: 200 })).toMatchObject({
    reason: 'timeout',
    winner: 'random',
    rated: false,
  });
});

test('a repeated start gives the same seat', async () => {
  const start = () => sit('random', 'human', {}, { 'idempotency-key': 'my-seat' });
  const { seats } = await start();
  expect(seats).toEqual({ O: expect.any(String) });
  expect((await start()).seats).toEqual(seats);
});
