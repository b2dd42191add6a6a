import { expect, test } from 'vitest';
import { formatOfFile } from './file-format.ts';

test.each([
  [undefined, undefined, 'csv'],
  ['/dev/stdout', 'jsonl', 'jsonl'],
  ['v1.2/games', undefined, 'csv'],
  ['games.JSONL', undefined, 'jsonl'],
  ['games.ndjson', 'jsonl', 'jsonl'],
])('%s with the format %s is written as %s', (path, asked, format) => {
  expect(formatOfFile(path, asked)).toBe(format);
});

test.each([
  ['games.xlsx', undefined, 'does not write .xlsx files. End the name in .csv, .jsonl or .parquet'],
  ['games.csv.gz', 'csv', 'does not write .gz files'],
  ['games.csv', 'jsonl', 'ends in .csv, but the format asked for is jsonl'],
])('%s with the format %s is refused', (path, asked, message) => {
  expect(() => formatOfFile(path, asked)).toThrow(message);
});
