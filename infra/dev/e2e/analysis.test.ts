import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type Analysis, type Problem, RESULT_LOG } from '#contracts';
import { Arena } from '#harness/arena';
import { connectToStack } from '#harness/bus';
import { GATED_BOT, GATED_BOT_FILES } from '#harness/gated-bot';
import { type Stack, startStack } from '#harness/stack';
import { EventLog } from '#kit';
import { DRAWN_GAME, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { MAX_OPEN_ANALYSES } from '../../../services/analyst/analysis-cache.ts';

let stack: Stack;
let arena: Arena;

beforeAll(async () => {
  stack = await startStack({ agents: `agents: { gated: ${GATED_BOT} }`, files: GATED_BOT_FILES });
  arena = new Arena(stack.url);
});
afterAll(() => stack?.stop());

describe('GET /api/analysis', () => {
  test.each(['/api/analysis', '/api/analysis?moves='])('%s knows the empty board', async (path) => {
    expect(await arena.json(path)).toEqual({
      value: 'win',
      columns: ['loss', 'loss', 'draw', 'win', 'draw', 'loss', 'loss'],
    });
  });

  test('solves past the book, has null for a full column, and gives distances on request', async () => {
    const analysis = await arena.json<Analysis>('/api/analysis?moves=3,3,3,3,3,3,2,2,4,4&distance=true');
    expect(analysis).toMatchObject({ value: 'win', distance: 1 });
    expect([1, 3, 5].map((column) => [analysis.columns[column], analysis.distances?.[column]])).toEqual([
      ['win', 1],
      [null, null],
      ['win', 1],
    ]);
  });

  test.each([
    ['3,x', 'ply 1 is not a column'],
    ['3,,3', 'ply 1 is not a column'],
    ['3,7', 'ply 1 (column 7) is off the board'],
    ['3,3,3,3,3,3,3', 'ply 6 (column 3) is into a full column'],
    [X_WINS.join(), 'ply 6 (column 0) ends the game'],
    [[...DRAWN_GAME, ...Array(500).fill(3)].join(), 'ply 41 (column 6) ends the game'],
  ])('names the move at fault (%#)', async (moves, detail) => {
    expect(await (await arena.get(`/api/analysis?moves=${moves}`)).json()).toMatchObject({
      status: 400,
      detail: expect.stringContaining(detail),
    });
  });

  test('a flood of hard positions gets 429, holds up no match, and stops when its callers leave', async () => {
    const flood = new AbortController();
    onTestFinished(() => flood.abort());
    const refusals: Problem[] = [];
    for (let count = 0; count < MAX_OPEN_ANALYSES + 4; count++) {
      void fetch(`${stack.url}/api/analysis?moves=${count % 7}&distance=true`, { signal: flood.signal })
        .then(async (response) => refusals.push((await response.json()) as Problem))
        .catch(() => {});
    }
    await expect.poll(() => refusals.map(({ status }) => status)).toEqual([429, 429, 429, 429]);

    const id = await arena.start('perfect', 'random');
    expect((await arena.result(id)).winner).toBe('perfect');
    expect(refusals).toHaveLength(4);
    flood.abort();
    // The backlog is served only when no person waits, and these would each go on for 29 s.
    await expect.poll(async () => (await arena.detail(id)).values, { timeout: 15_000 }).not.toBeNull();
  });
});

test('a match is graded, announced once, and kept with its losing move', async () => {
  const match = await arena.graded(await arena.start('gated', 'gated', { opening: [0] }));
  expect(match.values).toHaveLength(X_WINS.length + 1);
  expect(match.turns.slice(-2)).toMatchObject([
    { ply: 5, grade: 'blunder', missed_block: true, missed_win: false },
    { ply: 6, grade: 'best', missed_win: false },
  ]);
  expect(match.losing_ply).toBe(5);

  const bus = await connectToStack(stack);
  onTestFinished(() => bus.close());
  const types: string[] = [];
  for await (const { event } of new EventLog(bus, RESULT_LOG).read(match.id)) types.push(event.type);
  expect(types).toEqual(['agora.result.recorded', 'agora.result.graded']);
});
