import { expect, onTestFinished, test } from 'vitest';
import type { Rating } from '#contracts';
import { Arena } from '#harness/arena';
import { startStack } from '#harness/stack';
import { Tournament } from '#harness/tournaments';

const BOTS = ['random', 'greedy', 'minimax', 'perfect'];
const PARTS = ['gateway', 'game-engine', 'agent-runner', 'history', 'analyst', 'nats', 'postgres'];

test('a round robin of the four bots survives kill -9 of every part in turn, with each scheduled match stored once', async () => {
  const stack = await startStack();
  onTestFinished(() => stack.stop());
  const arena = new Arena(stack.url);
  const tournament = await Tournament.start(arena, { agents: BOTS, pairs: 20, seed: 1, concurrency: 2 });

  for (const name of PARTS) {
    const { played } = await tournament.view();
    await expect
      .poll(async () => (await tournament.view()).played, { timeout: 60_000 })
      .toBeGreaterThan(played);
    const [victim] = await stack.pids(name);
    process.kill(victim!, 'SIGKILL');
    // Held for the restart alone, so that quick bots cannot finish before every part has died under them.
    await expect.poll(() => tournament.steer('pause')).toMatchObject({ status: 'paused' });
    await expect.poll(() => stack.pids(name)).toEqual([expect.toSatisfy((pid) => pid !== victim)]);
    await expect.poll(async () => (await arena.get('/readyz')).status).toBe(200);
    await tournament.steer('resume', { concurrency: name === 'postgres' ? 8 : 2 });
  }

  const { standings } = await tournament.until({
    status: 'finished',
    played: 240,
    total: 240,
    given_up: 0,
    cost_usd: 0,
  });
  expect(standings.map(({ agent }) => agent)).toEqual(BOTS.toReversed());
  expect(standings[0]).toMatchObject({ games: 120, losses: 0 });

  await expect
    .poll(async () => (await tournament.matches()).map(({ status }) => status))
    .toEqual(Array(240).fill('finished'));
  const matches = await tournament.matches();
  expect(
    matches.filter(({ reason, rated }) => !rated || !['connect_four', 'draw'].includes(reason!)),
  ).toEqual([]);
  const openings = [...new Set(matches.map(({ opening }) => opening.join('')))];
  const scheduled = openings.flatMap((opening) =>
    BOTS.flatMap((a) => BOTS.filter((b) => b !== a).map((b) => `${opening} ${a} ${b}`)),
  );
  expect(
    matches.map(({ opening, agent_a, agent_b }) => `${opening.join('')} ${agent_a} ${agent_b}`).sort(),
  ).toEqual(scheduled.sort());
  await expect
    .poll(async () =>
      (await arena.json<Rating[]>('/api/leaderboard')).map(({ agent, games }) => [agent, games]),
    )
    .toEqual(BOTS.toReversed().map((agent) => [agent, 120]));
}, 300_000);
