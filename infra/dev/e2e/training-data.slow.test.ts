/** What a researcher exports for training: solved positions and exam answers, read by DuckDB and by the example. */
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Analysis, boardText } from '#contracts';
import { Arena } from '#harness/arena';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { packageRoot } from '#kit';

/** Positions this late in a game are solved at once. */
const OPENING = [3, 3, 3, 3, 3, 3, 2, 2, 2, 2, 4, 4, 4, 4, 0, 0, 6, 6];

let stack: LightStack;
let arena: Arena;

beforeAll(async () => {
  stack = await startLightStack({
    agents: 'agents: { centre: { kind: command, command: [echo, "3"] } }',
    without: ['mongodb'],
  });
  arena = new Arena(stack.url);
});
afterAll(() => stack?.stop());

async function exported(name: string, ...options: string[]) {
  const file = join(stack.dir, name);
  expect(await stack.agora('export', ...options, '--output', file)).toMatchObject({ exitCode: 0 });
  return file;
}

async function rowsOf(file: string) {
  const connection = await (await DuckDBInstance.create()).connect();
  // biome-ignore lint/suspicious/noExplicitAny: the rows of several exports
  return (await connection.runAndReadAll(`from '${file}'`)).getRowObjectsJS() as any[];
}

test("each distinct position of the matches has every column's value, in Parquet", async () => {
  const ids = await Promise.all([1, 2, 3].map(() => arena.start('random', 'random', { opening: OPENING })));
  const matches = await Promise.all(ids.map((id) => arena.graded(id)));
  const boards = matches.flatMap(({ moves, turns }) =>
    turns.map(({ ply }) => boardText(moves.slice(0, ply))),
  );

  const rows = await rowsOf(await exported('positions.parquet', '--rows', 'positions'));
  expect(rows.map(({ board }) => board).sort()).toEqual([...new Set(boards)].sort());
  for (const { position, value, columns } of rows)
    expect({ value, columns }).toEqual(await arena.json<Analysis>(`/api/analysis?moves=${position}`));
  expect(await rowsOf(await exported('turns.parquet', '--rows', 'turns'))).toHaveLength(boards.length);
  expect(await rowsOf(await exported('matches.parquet'))).toMatchObject(
    Array(3).fill({ opening: OPENING, started_at: expect.any(Date) }),
  );
});

test("an exam's answers are exported, and the example learns from its positions", async () => {
  const exam = await stack.agora('exam', 'centre', 'greedy', '--positions', '100', '--seed', '1', '--json');
  const { results } = JSON.parse(exam.stdout);
  const answers = await rowsOf(await exported('answers.parquet', '--exam', 'latest', '--agent', 'centre'));
  expect(answers).toMatchObject(
    Array(100).fill({ agent: 'centre', column: 3n, reply: expect.stringMatching(/^3/) }),
  );
  expect(answers.filter(({ is_right }) => is_right)).toHaveLength(
    results.find(({ agent }: { agent: string }) => agent === 'centre').right,
  );

  const file = await exported('positions.jsonl', '--exam', 'latest', '--rows', 'positions');
  const labels = ({ position, best_columns }: (typeof answers)[number]) => `${position} ${best_columns}`;
  const solved = (await stack.agora('export', '--exam', 'latest', '--rows', 'positions', '--json')).stdout;
  expect(
    solved
      .trim()
      .split('\n')
      .map((line) => labels(JSON.parse(line))),
  ).toEqual(answers.map(labels));

  const { stdout } = await execa`python3 ${join(packageRoot, 'examples/reward.py')} ${file}`;
  const [before, after] = [...stdout.matchAll(/training: (\S+)/g)].map(([, mean]) => Number(mean));
  expect(after).toBeGreaterThan(before! + 0.1);
});

test.each([
  ['exam=latest&rows=turns', 'an exam id is a UUID'],
  [`exam=${crypto.randomUUID()}&rows=turns`, 'an exam has no turns'],
  [`exam=${crypto.randomUUID()}`, 'There is no exam'],
  ['rows=answers&status=finished', 'do not go with exams'],
  ['rows=answers&agent=nobody', 'is in no exam'],
])('an export with %s is refused', async (query, cause) => {
  expect(await (await arena.get(`/api/export?${query}`)).json()).toMatchObject({
    detail: expect.stringContaining(cause),
  });
});
