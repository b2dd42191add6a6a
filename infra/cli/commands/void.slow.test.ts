import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type LightStack, startLightStack } from '#harness/light-stack';

let stack: LightStack;
let [plain, hurried] = ['', ''];

const json = async (...args: string[]) => JSON.parse((await stack.agora(...args, '--json')).stdout);
const errorOf = async (...args: string[]) => {
  const { exitCode, stderr } = await stack.agora(...args);
  expect(exitCode).toBe(64);
  return stderr;
};
const gamesIn = async (...filters: string[]) => (await json('leaderboard', ...filters))[0]?.games ?? 0;
const both = () => ['--tournament', plain, '--tournament', hurried];
const exported = async (...filters: string[]) =>
  (await stack.agora('export', '--json', ...filters)).stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

beforeAll(async () => {
  stack = await startLightStack({ without: ['mongodb', 'analyst'] });
  plain = (await json('tournament', 'greedy', 'random', '--pairs', '2')).id;
  hurried = (await json('tournament', 'greedy', 'random', '--pairs', '1', '--timeout', '30')).id;
});
afterAll(() => stack?.stop());

test('a tournament with less time counts only in its own table, or in a pool that names it', async () => {
  await expect.poll(() => gamesIn(...both())).toBe(6);
  expect(await gamesIn()).toBe(4);
  expect(await exported(...both())).toHaveLength(6);
  expect((await stack.agora('leaderboard', ...both())).stdout).toMatch(
    /-\*.*Pooled from 2.*less time.*provisional accuracy/s,
  );
  expect((await stack.agora('leaderboard', '--tournament', plain)).stdout).not.toContain('less time');
});

test('what is void leaves the ratings, and stays in history and exports', async () => {
  const [{ id }] = await json('history', '--tournament', plain);
  expect(await json('void', id)).toEqual({ id, kind: 'match', voided: true });
  expect(await gamesIn()).toBe(3);
  const standings = { played: 4, standings: [{ games: 3 }, { games: 3 }] };
  expect(await json('tournament', 'follow', plain)).toMatchObject(standings);
  expect((await json('tournament', 'list'))[1]).toMatchObject(standings);
  expect(await json('history', id)).toMatchObject({ voided: true });
  expect((await exported()).filter(({ voided }) => voided)).toMatchObject([{ id }]);

  expect((await stack.agora('void', plain)).stdout).toContain(`The tournament ${plain} is void`);
  expect(await gamesIn()).toBe(0);
  expect(await json('tournament', 'list')).toMatchObject([
    { voided: false },
    { voided: true, headline: null },
  ]);
  expect(await errorOf('unvoid', id)).toContain('void with its tournament');
  await stack.agora('unvoid', plain);
  expect(await gamesIn()).toBe(3);
  await stack.agora('unvoid', id);
  expect(await gamesIn()).toBe(4);
});

test('whatever is unknown is named in an error, and an agent that has yet to play is not unknown', async () => {
  const id = randomUUID();
  expect(await errorOf('void', id)).toContain(`no match, tournament or exam "${id}"`);
  for (const command of ['history', 'export'])
    expect(await errorOf(command, '--agent', 'gready')).toContain('no agent "gready"');
  for (const command of ['history', 'export', 'leaderboard'])
    expect(await errorOf(command, '--tournament', id, '--tournament', plain)).toContain(
      `no tournament ${id}`,
    );
  expect(await errorOf('export', '--agent', 'greedy', '--agent', 'random')).toContain('only once');
  expect(await json('history', '--agent', 'minimax')).toEqual([]);
});
