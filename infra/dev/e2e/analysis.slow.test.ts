import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Arena } from '#harness/arena';
import { type Stack, startStack } from '#harness/stack';
import { Book } from '../../../services/analyst/book/book.ts';
import { positionsByPly } from '../../../services/analyst/book/positions.ts';

const OPPONENTS = ['random', 'greedy', 'minimax'];

let stack: Stack;
let arena: Arena;

beforeAll(async () => {
  stack = await startStack();
  arena = new Arena(stack.url);
});
afterAll(() => stack?.stop());

test('while the analyst is down, matches run, `perfect` waits off the clock, and all are graded afterwards', async () => {
  const [analyst] = await stack.pids('analyst');
  process.kill(analyst!, 'SIGSTOP');
  const ended = await arena.play('random', 'greedy');
  const waiting = await arena.start('perfect', 'greedy', { move_timeout_ms: 100 });
  expect(ended).toMatchObject({
    status: 'finished',
    values: null,
    turns: ended.moves.map(() => ({ grade: null })),
  });
  process.kill(analyst!, 'SIGKILL');

  expect((await arena.graded(ended.id)).turns.map((turn) => turn.grade)).not.toContain(null);
  expect(await arena.graded(waiting)).toMatchObject({ winner: 'perfect', reason: 'connect_four' });
});

describe('perfect', () => {
  const playAll = async (games: [a: string, b: string, opening: number[]][]) => {
    const ids = await Promise.all(games.map(([a, b, opening]) => arena.start(a, b, { opening })));
    const matches = [];
    for (const id of ids) matches.push(await arena.graded(id));
    const grades = matches.flatMap((match) =>
      match.turns.filter((turn) => turn.agent === 'perfect').map((turn) => turn.grade),
    );
    expect(new Set(grades)).toEqual(new Set(['best']));
    return matches;
  };

  test('wins 100 of 100 as X, by varied games', async () => {
    const matches = await playAll(
      Array.from({ length: 100 }, (_, game) => ['perfect', OPPONENTS[game % 3]!, []]),
    );
    expect(
      matches.filter((match) => match.winner === 'perfect' && match.reason === 'connect_four'),
    ).toHaveLength(100);
    expect(new Set(matches.map((match) => match.moves.join(''))).size).toBeGreaterThan(60);
  }, 300_000);

  test('never loses from a drawn opening, on either side', async () => {
    const book = Book.read();
    const drawn = positionsByPly(2)[2]!.filter((moves) => book.signOf(moves) === 0);
    const matches = await playAll(
      drawn.flatMap(
        (opening) =>
          [
            ['perfect', 'minimax', [...opening]],
            ['minimax', 'perfect', [...opening]],
          ] as [string, string, number[]][],
      ),
    );
    expect(matches).toHaveLength(12);
    expect(matches.filter((match) => match.winner === 'minimax')).toEqual([]);
  }, 300_000);
});
