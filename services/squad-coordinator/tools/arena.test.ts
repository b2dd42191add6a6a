import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { MATCH_LOG, type Result, TOOL_PAGE_CHARS } from '#contracts';
import { analyst } from '../../analyst/app.ts';
import { history } from '../../history/app.ts';
import { startHarness } from '../../history/testing/harness.ts';
import { game, lastOf } from '../../history/testing/records.ts';
import { ARENA_TOOLS } from './arena.ts';

/** The answer as JSON, as a model receives it. */
async function told(answer: Promise<Result<unknown>>) {
  const result = await answer;
  if (!result.ok) return result.problem;
  const text = JSON.stringify(result.value);
  expect(text.length).toBeLessThan(TOOL_PAGE_CHARS);
  expect(text).not.toContain('PRIVATE');
  return JSON.parse(text);
}

test('a Specialist can scout an agent, and page through a long history', async () => {
  const { bus, run, append } = await startHarness();
  expect(await told(ARENA_TOOLS.getLeaderboard(bus, {}))).toMatchObject({ status: 503 });
  await Promise.all([run(history), run(analyst, { AGORA_ANALYST_THREADS: '1' })]);

  const attempt = { prompt: 'PRIVATE prompt', reply: 'PRIVATE reply' };
  const events = game('minimax', 'random', [3, 0, 3, 0, 3, 0, 3], { attempt });
  const matchId = lastOf(events).data.match_id;
  await append(MATCH_LOG, events);

  const report = () => told(ARENA_TOOLS.getMatch(bus, { matchId }));
  await expect.poll(report).toMatchObject({ winner: 'minimax', winnerSide: 'X', accuracy: { X: 1 } });
  const { moves, finalBoard } = await report();
  expect(moves[5]).toMatchObject({ ply: 5, player: 'O', column: 0, valueForX: 'win', missedBlock: true });
  expect(finalBoard.at(-1)).toBe('O . . X . . .');
  await expect
    .poll(() => told(ARENA_TOOLS.getLeaderboard(bus, {})))
    .toMatchObject({ agents: [{ agent: 'minimax', wins: 1, accuracy: 1 }, { agent: 'random' }], leftOut: 0 });
  expect(await told(ARENA_TOOLS.analyzePosition(bus, { moves: [] }))).toMatchObject({
    toMove: 'X',
    value: 'win',
    columns: { 0: 'loss', 2: 'draw', 3: 'win' },
  });
  expect(await told(ARENA_TOOLS.getMatch(bus, { matchId: randomUUID() }))).toMatchObject({ status: 404 });

  const agent = 'a'.repeat(40);
  await Promise.all(Array.from({ length: 50 }, () => append(MATCH_LOG, game(agent, 'b'.repeat(40), []))));
  const page = (cursor?: string) => told(ARENA_TOOLS.listMatches(bus, { agent, limit: 50, cursor }));
  const countOverTwoPages = async () => {
    const first = await page();
    const rest = first.nextCursor ? (await page(first.nextCursor)).matches : [];
    return rest.length > 0 && new Set([...first.matches, ...rest].map((match) => match.matchId)).size;
  };
  await expect.poll(countOverTwoPages).toBe(50);
});
