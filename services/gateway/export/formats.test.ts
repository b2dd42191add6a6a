import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer, text as readText } from 'node:stream/consumers';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { type Columns, flag, integer, integers, json, real, text, texts, time } from './column.ts';
import { FORMATS } from './formats.ts';

test('CSV marks as text the ids that a spreadsheet would read as numbers, and nothing else', async () => {
  const cells = ['012345678901', '12e456789012', '12e45678901f', '3'];
  const columns = Object.fromEntries(cells.map((cell, index) => [`c${index}`, text(() => cell)]));
  const csv = FORMATS.csv.print(Readable.from([{}]), { ...columns, ms: integer(() => 123456789012) });
  expect((await readText(csv)).split('\r\n')[1]).toBe(
    "'012345678901,'12e456789012,12e45678901f,3,123456789012",
  );
});

// biome-ignore lint/suspicious/noExplicitAny: a row of every type
const COLUMNS: Columns<any> = {
  reply: text((row) => row.reply),
  tokens: integer((row) => row.tokens),
  cost: real((row) => row.cost),
  rated: flag((row) => row.rated),
  began: time((row) => row.began),
  moves: integers((row) => row.moves),
  columns: texts((row) => row.columns),
  settings: json((row) => row.settings),
};

async function readWithDuckDb(rows: object[], query: string) {
  const file = join(scratchFolder('parquet'), 'rows.parquet');
  await writeFile(file, await buffer(FORMATS.parquet.print(Readable.from(rows), COLUMNS)));
  const connection = await (await DuckDBInstance.create()).connect();
  return (await connection.runAndReadAll(query.replace('FILE', `'${file}'`))).getRowObjectsJS();
}

test('DuckDB reads every type of column from Parquet, with nulls and awkward text', async () => {
  const row = { reply: '=é 四 🙂\0\n', cost: 0.1, rated: false, moves: [3, 0], columns: ['win', null] };
  const began = '2027-01-02T03:04:05.678Z';
  const rows = [{}, { ...row, tokens: 2 ** 40, began, settings: { a: [1] } }, { moves: [], cost: 0 }];
  const nulls = Object.fromEntries(Object.keys(COLUMNS).map((name) => [name, null]));
  expect(await readWithDuckDb(rows, 'from FILE')).toEqual([
    nulls,
    { ...row, tokens: 2n ** 40n, began: new Date(began), settings: '{"a":[1]}' },
    { ...nulls, moves: [], cost: 0 },
  ]);
});

test('an empty Parquet file has its columns', async () => {
  const described = await readWithDuckDb([], 'describe from FILE');
  expect(described.map(({ column_name }) => column_name)).toEqual(Object.keys(COLUMNS));
});

test('Parquet comes in row groups, which many rows or long texts end', async () => {
  const long = Array.from({ length: 3 }, () => ({ reply: 'x'.repeat(4 * 1024 * 1024) }));
  const rows = [...Array.from({ length: 10_001 }, (_, tokens) => ({ tokens })), ...long];
  const groups =
    'select distinct row_group_id, row_group_num_rows as size from parquet_metadata(FILE) order by 1';
  expect((await readWithDuckDb(rows, groups)).map(({ size }) => size)).toEqual([10_000n, 3n, 1n]);
  const sums = 'select sum(tokens)::int as tokens, sum(length(reply))::int as chars from FILE';
  expect(await readWithDuckDb(rows, sums)).toEqual([{ tokens: 50_005_000, chars: 12 * 1024 * 1024 }]);
});
