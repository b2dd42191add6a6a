import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type ComparisonView, comparisonCreatedSchema, UNRATED_REASONS } from '#contracts';
import { Arena } from '#harness/arena';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { Tournament } from '#harness/tournaments';
import { CLI_ENTRY } from '../../stack/services.ts';

let stack: LightStack;
let arena: Arena;

beforeAll(async () => {
  stack = await startLightStack({
    agents: 'agents:\n  broken: { kind: command, command: [sh, -c, "exit 1"] }',
    runners: 2,
    without: ['mongodb'],
  });
  arena = new Arena(stack.url);
});
afterAll(() => stack?.stop());

async function compare(agents: string[], options: object = {}) {
  const response = await arena.post('/api/comparisons', { agents, games: true, seed: 1, ...options });
  const { comparison_id } = comparisonCreatedSchema.parse(await response.json());
  const tournament = new Tournament(arena, comparison_id);
  const { played } = await tournament.until({ status: 'finished', running: [] });
  await expect
    .poll(async () => (await tournament.matches()).filter(({ status }) => status === 'finished'))
    .toHaveLength(played);
  return {
    view: await arena.json<ComparisonView>(`/api/comparisons/${comparison_id}`),
    matches: await tournament.matches(),
  };
}

describe('a comparison by games', () => {
  test('plays only the games that its verdict needs, and a seed repeats it at any concurrency', async () => {
    const { view, matches } = await compare(['greedy', 'random']);
    expect(view).toMatchObject({ verdict: 'better', crashes: [0, 0] });
    expect(matches).toHaveLength(2 * view.pairs);
    const { verdict, pairs, difference, low, high, calls } = view;
    const again = await compare(['greedy', 'random'], { concurrency: 1 });
    expect(again.view).toMatchObject({ verdict, pairs, difference, low, high, calls });
  });

  test("counts an agent's crashes", async () => {
    const { view } = await compare(['broken', 'random']);
    expect(view).toMatchObject({ verdict: 'worse', pairs: 13, crashes: [26, 0], calls: 39 });
  });
});

describe('a seed', () => {
  async function gamesOf(agents: string[], seed: number) {
    const tournament = await Tournament.start(arena, { agents, pairs: 1, seed });
    const { total } = await tournament.until({ status: 'finished' });
    await expect.poll(() => tournament.matches()).toHaveLength(total);
    const games = await Promise.all((await tournament.matches()).map(({ id }) => arena.result(id)));
    return games.map(({ agent_a, agent_b, moves }) => `${agent_a} ${agent_b} ${moves.join('')}`).sort();
  }

  test("fixes every built-in bot's games in a tournament, whoever else enters", async () => {
    const games = await gamesOf(['random', 'greedy', 'minimax', 'perfect'], 5);
    expect(new Set(games.map((game) => game.split(' ')[2])).size).toBe(12);
    expect(await gamesOf(['perfect', 'minimax', 'greedy', 'random'], 5)).toEqual(games);
    expect(games).toEqual(expect.arrayContaining(await gamesOf(['greedy', 'random'], 5)));
  });

  test('fixes a single match, which is then unrated', async () => {
    const play = async (seed: string) => {
      const args = ['play', 'random', 'greedy', '--seed', seed, '--json'];
      return JSON.parse(
        (await execa(process.execPath, [CLI_ENTRY, ...args], { env: stack.env, extendEnv: false })).stdout,
      );
    };
    const [first, again, other] = await Promise.all([play('0'), play('0'), play('1')]);
    expect(first).toMatchObject({ moves: again.moves, rated: false, unrated_reason: UNRATED_REASONS.seed });
    expect(other.moves).not.toEqual(first.moves);
  });
});
