import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { LogFile } from './log-file.ts';
import { parseServiceLine } from './log-line.ts';
import { forEachLine, MAX_LINE_CHARS } from './split-lines.ts';
import { printable } from './terminal.ts';

test('a log keeps its newest lines in two bounded files, across reopening', () => {
  const folder = scratchFolder('logs');
  for (let line = 10; line < 30; line++) {
    const log = new LogFile(join(folder, 'a.log'), 9);
    log.append(String(line));
    log.close();
  }
  const contents = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
  expect(Object.fromEntries(contents)).toEqual({ 'a.log': '28\n29\n', 'a.log.1': '25\n26\n27\n' });
});

test('a log that cannot be written is no failure', () => {
  expect(() => new LogFile(join(scratchFolder('logs'), 'absent/a.log')).append('line')).not.toThrow();
});

test('lines are joined across chunks, and an endless one is cut', async () => {
  const long = 'x'.repeat(MAX_LINE_CHARS);
  const stream = Readable.from(['o', 'ne\n', long, long, '\nlast'], { objectMode: false });
  const lines: string[] = [];
  forEachLine(stream, (line) => lines.push(line));
  await once(stream, 'end');
  expect(lines).toEqual(['one', long, 'last']);
});

test.each([
  ['stdout', '{"level":"info","pid":1,"msg":"Started"}', 'info', 'Started'],
  ['stdout', '{"level":40,"msg":"Slow","match_id":"m1"}', 'warn', 'Slow  match_id=m1'],
  ['stdout', '{"level":"error","msg":"Lost","err":{"message":"EPIPE","stack":"at"}}', 'error', 'Lost: EPIPE'],
  ['stdout', 'not JSON', 'info', 'not JSON'],
  ['stderr', 'It cannot start.', 'error', 'It cannot start.'],
] as const)('on %s, %s reads as %s', (stream, line, level, text) => {
  expect(parseServiceLine(line, stream)).toEqual({ level, text });
});

test('quoted text cannot steer the terminal', () => {
  expect(printable('\u001b[2Jred\rover\u0007\nnext')).toBe('red over \nnext');
});
