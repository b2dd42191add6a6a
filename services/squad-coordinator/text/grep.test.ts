import { expect, test } from 'vitest';
import { checkPattern, searchText } from './grep.ts';

const searchFor = (pattern: string) => ({ pattern, ignoresCase: false, before: 0, after: 0 });

test.each([
  '(?i)hello',
  '\\p{Lu}ello',
  '[[:upper:]]ello',
  '\\bcafé\\b',
  '\\<caf\\w\\>',
  '\\AHello[^\\n]*\\z',
  '(?P<word>l)l',
  '(?x) H e l',
  '\\x{e9}$',
  '[a-z&&[^a-n]] c',
])('%s means what it does in ripgrep', (pattern) => {
  expect(checkPattern(searchFor(pattern)).ok).toBe(true);
  expect(searchText('123\r\nHello café\r\n', searchFor(pattern))).toMatchObject({ value: [{ number: 2 }] });
});

test.each([
  ['a(?=b)', 'look-around'],
  ['(a)\\1', 'backreferences'],
  ['a\\nb', 'each line alone'],
  ['(?s)a.*b', 'each line alone'],
])('%s is refused with its cause', (pattern, cause) => {
  expect(checkPattern(searchFor(pattern))).toMatchObject({
    problem: { detail: expect.stringContaining(cause) },
  });
});

test('a long line is shown around its match, and marked where it is cut', () => {
  const found = searchText(`${'é'.repeat(1000)}here${'é'.repeat(1000)}`, searchFor('here'));
  expect(found).toMatchObject({ value: [{ text: expect.stringMatching(/^…é+hereé+…$/) }] });
});

test('a search that takes too long is stopped, and the next one works', () => {
  const line = Array.from({ length: 500_000 }, (_, number) => number.toString(2)).join('');
  expect(searchText(line, searchFor('[01]*1[01]{900}[^01]'))).toMatchObject({
    problem: { detail: expect.stringContaining('takes too long') },
  });
  expect(searchText('a', searchFor('a'))).toMatchObject({ value: [{ number: 1 }] });
});
