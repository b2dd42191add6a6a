import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { type MatchSummary, matchDetailSchema } from '#contracts';
import { type LightStack, startLightStack } from '#testing/light-stack';

const RETITLING_REPLY = '\x1b]0;mine\x07 \x9b2J';
const AGENTS = `
agents:
  left: { kind: command, command: [echo, "0"] }
  right: { kind: command, command: [echo, "6"] }
  vandal: { kind: command, command: [cat, reply.txt] }
`;

let stack: LightStack;
let whenEmpty: string;
/** Newest first: vandal against left, right against random, left against right. */
const ids: string[] = [];

async function history(...args: string[]) {
  return JSON.parse((await stack.agora('history', '--json', ...args)).stdout);
}

async function listed(...args: string[]) {
  return (await history(...args)).map((match: MatchSummary) => match.id);
}

beforeAll(async () => {
  stack = await startLightStack({
    agents: AGENTS,
    files: { 'reply.txt': RETITLING_REPLY },
    without: ['mongodb', 'analyst'],
  });
  whenEmpty = (await stack.agora('history')).stdout;
  for (const pair of ['left right', 'right random', 'vandal left']) {
    ids.unshift(JSON.parse((await stack.agora('play', ...pair.split(' '), '--json')).stdout).id);
  }
  await vi.waitUntil(async () => (await listed('--status', 'finished')).length === ids.length, 30_000);
});

afterAll(() => stack?.stop());

test('an empty history says how to fill it', () => {
  expect(whenEmpty).toContain('agora play');
});

test('lists matches in a table, newest first', async () => {
  const rows = (await stack.agora('history')).stdout.split('\n').map((line) => line.split(/ {2,}/));
  expect(rows.map(([id]) => id)).toEqual(['ID', ...ids]);
  expect(rows.at(-1)?.slice(2)).toEqual(['left', 'right', 'left (X)', 'connect_four', '7']);
});

test('filters by agent and by status', async () => {
  expect(await listed('--agent', 'left')).toEqual([ids[0], ids[2]]);
  expect(await listed('--status', 'cancelled')).toEqual([]);
});

test('gives the cursor of the next page on stderr', async () => {
  const { stderr } = await stack.agora('history', '--limit', '2');
  const [cursor] = /--cursor=\S+/.exec(stderr)!;
  expect(await listed('--limit', '2', cursor)).toEqual([ids[2]]);
});

test('shows one match with its board and turns', async () => {
  const { stdout } = await stack.agora('history', ids[2]!);
  expect(stdout).toContain('│[X] ·  ·  ·  ·  ·  O │');
  expect(stdout).toContain('left (X) wins with four in a row.');
  expect(stdout).toMatch(/^5 +right \(O\) +6 /m);
  expect(matchDetailSchema.parse(await history(ids[2]!)).turns).toHaveLength(7);
});

test("an agent's escape codes are spelled out, in the table and in JSON", async () => {
  for (const flags of [[], ['--json']]) {
    const { stdout } = await stack.agora('history', ids[0]!, ...flags);
    expect(stdout).toContain('\\u001b]0;mine\\u0007 \\u009b2J');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  }
});

test.each([
  ['an unknown id', [randomUUID()], /match/],
  ['a malformed id', ['a/b'], /UUID/],
  ['an unknown status', ['--status', 'won'], /finished/],
  ['a bad limit', ['--limit', '0'], /from 1 to/],
])('%s is refused', async (_, args, message) => {
  const result = await stack.agora('history', ...args);
  expect(result).toEqual({ exitCode: 1, stdout: '', stderr: expect.stringMatching(message) });
});
