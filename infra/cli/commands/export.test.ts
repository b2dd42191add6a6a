import { once } from 'node:events';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { type LightStack, startLightStack } from '#harness/light-stack';

const AGENTS = `
agents:
  left: { kind: command, command: [echo, "0"] }
  right: { kind: command, command: [echo, "6"] }
`;

let stack: LightStack;
let emptyLeaderboard: string;

beforeAll(async () => {
  stack = await startLightStack({ agents: AGENTS, without: ['mongodb', 'analyst'] });
  emptyLeaderboard = (await stack.agora('leaderboard')).stdout;
  await Promise.all([1, 2].map(() => stack.agora('play', 'left', 'right', '--json')));
});

afterAll(() => stack?.stop());

test('the leaderboard shows intervals, and says what not to trust', async () => {
  expect(emptyLeaderboard).toContain('agora play');
  await expect
    .poll(async () => (await stack.agora('leaderboard')).stdout)
    .toMatch(
      /^1 +left +command +\d+\? +\d+ to \d+ +\d+ \(-?\d+ to \d+\) +2 \(1\) +2-0-0 .*provisional.*identical ones widen/ms,
    );
  const anchored = (await stack.agora('leaderboard', '--anchor', 'right=1000')).stdout;
  expect(anchored).toMatch(/^2 +right +command +1000\? +anchor .*The anchor, right, is pinned at 1000/ms);
  expect((await stack.agora('leaderboard', '--anchor', 'right')).stderr).toContain('such as minimax=1500');
  expect(JSON.parse((await stack.agora('leaderboard', '--json')).stdout)).toMatchObject([
    { agent: 'left' },
    { agent: 'right' },
  ]);
});

test('exports to stdout, or to a file in the format of its name', async () => {
  const file = join(stack.dir, 'turns.jsonl');
  const { stdout } = await stack.agora('export', '--rows', 'turns', '--json');
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).column),
  ).toHaveLength(14);
  await stack.agora('export', '--rows', 'turns', '--output', file);
  expect((await readFile(file, 'utf8')).trimEnd()).toBe(stdout.trimEnd());
});

test("the latest tournament's ratings come as a table, and its matches as an export", async () => {
  expect((await stack.agora('leaderboard', '--tournament', 'latest')).stderr).toContain('no tournament yet');
  await stack.agora('tournament', 'greedy', 'random', '--pairs', '1', '--seed', '5');
  await expect
    .poll(async () => (await stack.agora('leaderboard', '--tournament=latest', '--format=markdown')).stdout)
    .toMatch(/^\| Rank.*\n.*\n(\| \d \| (greedy|random) .* \| 2 \| .*\n){2}\n.*2 games.*seed 5/);
  const { stdout } = await stack.agora('export', '--tournament', 'latest', '--json');
  expect(stdout.trim().split('\n')).toHaveLength(2);
});

test('a broken stream fails, and leaves the earlier file as it was', async () => {
  const server = createServer((_, response) => {
    response
      .writeHead(200, { 'content-disposition': 'attachment' })
      .write('id\r\n', () => response.destroy());
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const file = join(stack.dir, 'kept.csv');
  await writeFile(file, 'earlier');

  expect(await stack.agora('export', '--url', url, '--output', file)).toMatchObject({
    exitCode: 69,
    stderr: expect.stringContaining('incomplete'),
  });
  expect(await readFile(file, 'utf8')).toBe('earlier');
  expect((await readdir(stack.dir)).filter((name) => name.startsWith('kept'))).toEqual(['kept.csv']);
});

test.each([
  [['export', '--format', 'xlsx'], /jsonl/, 64],
  [['export', '--output', 'absent/folder.csv'], /Cannot write/, 1],
  [['leaderboard', '--anchor', 'nobody=1500'], /"nobody" cannot be the anchor.*left/, 64],
  [['leaderboard', '--tournament', '00000000-0000-4000-8000-000000000000'], /no tournament/, 64],
])('%s is refused', async (args, message, exitCode) => {
  expect(await stack.agora(...args)).toEqual({
    exitCode,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
