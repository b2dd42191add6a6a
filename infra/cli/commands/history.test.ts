import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { type MatchSummary, matchDetailSchema } from '#contracts';
import { type LightStack, startLightStack } from '#harness/light-stack';

const RETITLING_REPLY = '\x1b]0;mine\x07 \x9b2J';
const AGENTS = `
agents:
  left: { kind: command, command: [echo, "0"] }
  right: { kind: command, command: [echo, "6"] }
  vandal: { kind: command, command: [cat, reply.txt] }
  crasher: { kind: command, command: [sh, crash.sh] }
  absent: { kind: command, command: [./absent] }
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
    files: { 'reply.txt': RETITLING_REPLY, 'crash.sh': "printf 'Traceback\\n  line 3\\033\\n' >&2; exit 1" },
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
  expect(result).toEqual({ exitCode: 64, stdout: '', stderr: expect.stringMatching(message) });
});

test("a bot's traceback is shown when it forfeits, and again for its latest match", async () => {
  const traceback = 'crasher wrote to stderr:\n  Traceback\n    line 3\\u001b';
  expect((await stack.agora('play', 'crasher', 'left')).stderr).toContain(traceback);
  expect((await stack.agora('history', 'latest')).stdout).toContain(traceback);
  expect((await history('latest', '--agent', 'right')).id).toBe(ids[1]);
});

test('agora agents says who can play, why one cannot, and that an edit was not loaded', async () => {
  expect(await stack.agora('agents')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^left +command .* ready.*^absent: "absent" is missing/ms),
  });
  await writeFile(join(stack.dir, 'agora.yaml'), 'agents:\n  left: { kind: comand }');
  await expect
    .poll(() => stack.agora('agents'))
    .toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/not loaded.*\n.*line 2/) });
});
