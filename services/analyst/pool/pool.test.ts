import { readdirSync, readFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { SolverPool, type Urgency } from './pool.ts';

/** The exact distances from the empty board take minutes. */
const ENDLESS = { moves: [], distance: true };
const EASY = { moves: [0, 1, 0, 1, 0, 1], distance: false };

let pool: SolverPool;
let wanted: AbortController;
beforeEach(() => {
  pool = new SolverPool({ threads: 1, tableBits: 20 });
  wanted = new AbortController();
});
afterEach(async () => {
  wanted.abort();
  await pool.close();
});

const endless = (urgency: Urgency) =>
  pool.run('analyse', ENDLESS, urgency, wanted.signal).catch(() => 'abandoned');

test.each([
  ['backlog', 'person'],
  ['person', 'player'],
  ['person', 'person'],
] as const)('endless %s work holds up no %s', async (busy, asking) => {
  for (let count = 0; count < 3; count++) void endless(busy);
  expect((await pool.run('analyse', EASY, asking)).value).toBe('win');
  expect(pool.load(busy)).toBe(3);
});

test('an abandoned search stops, and the backlog goes on', async () => {
  const abandoned = endless('person');
  const backlog = pool.run('solve', [EASY.moves], 'backlog');
  wanted.abort();
  expect([await abandoned, await backlog, pool.load('person')]).toEqual(['abandoned', [1], 0]);
});

test('a task that throws fails alone', async () => {
  await expect(pool.run('solve', [[3, 3, 3, 3, 3, 3, 3]], 'backlog')).rejects.toThrow('no room');
  expect(await pool.run('solve', [EASY.moves], 'backlog')).toEqual([1]);
});

test('a solver thread runs at low priority', async () => {
  await pool.run('solve', [], 'backlog');
  const niceOf = (thread: string) =>
    Number(readFileSync(`/proc/self/task/${thread}/stat`, 'utf8').split(') ')[1]!.split(' ')[16]);
  const priorities =
    process.platform === 'linux' ? readdirSync('/proc/self/task').map(niceOf) : [getPriority()];
  expect(Math.max(...priorities)).toBeGreaterThanOrEqual(10);
});
