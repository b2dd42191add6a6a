import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../contracts/testing/fixtures.ts';
import { edited } from './edit.ts';
import { textFileOf } from './text-file.ts';

const latin = (text: string) => Buffer.from(text, 'latin1');
const utf16le = (text: string) => Buffer.from(text, 'utf16le');
const utf16be = (text: string) => utf16le(text).swap16();

function edit(bytes: Buffer, old_string: string, new_string: string, encoding?: string) {
  const result = edited(textFileOf(bytes, encoding)!, { old_string, new_string, replace_all: true });
  return result.ok ? result.value : result.problem.detail;
}

/** An encoding's argument, its mark, how it writes ASCII, and other bytes that its files may hold. */
const FORMS: [string, string | undefined, string, (text: string) => Buffer, string[]][] = [
  ['UTF-8', undefined, '', latin, ['c3a9', 'f09f9880', 'efbfbd']],
  ['UTF-8 with a mark', undefined, 'efbbbf', latin, ['c3a9', 'efbbbf', 'ff']],
  [
    'UTF-8 with stray bytes',
    'utf-8',
    '20',
    latin,
    ['c3a9', 'ff', 'fffe', 'e381', 'f09f98', '80', 'f09f9880'],
  ],
  ['UTF-16LE', undefined, 'fffe', utf16le, ['e900', '3dd800de', '00d8', '0a0d', '006e']],
  ['UTF-16BE', undefined, 'feff', utf16be, ['00e9', 'd83dde00', 'dc00']],
  ['Windows-1252', 'windows-1252', '20', latin, ['80', 'e9', '81', 'fffe']],
  // 966e ends in the byte of "n", and ed40 is a character that is written back as fa5c.
  ['Shift JIS', 'shift_jis', '', latin, ['93fa', '966e3d31', '955c', 'ed40', 'b1', 'fd']],
  ['unknown', undefined, '20', latin, ['8020', 'e920', '93fa967b20', 'c3a9ff20']],
];

test.each(FORMS)(
  'in %s, an edit changes only the bytes that it names',
  (_, encoding, mark, ascii, others) => {
    const piece = fc.oneof(
      fc.constantFrom(...others).map((hex) => Buffer.from(hex, 'hex')),
      fc.constantFrom('\n', '\r\n', '\r', 'x', ' ').map(ascii),
    );
    const stretch = fc.array(piece).map((pieces) => Buffer.concat(pieces));
    fc.assert(
      fc.property(
        fc.array(stretch, { minLength: 2 }),
        fc.constantFrom('n=2', 'mm=10', 'n=1;', 'y'),
        (stretches, added) => {
          const joinedBy = (text: string) =>
            Buffer.concat([
              Buffer.from(mark, 'hex'),
              ...stretches.flatMap((bytes) => [ascii(text), bytes]).slice(1),
            ]);
          expect(edit(joinedBy('n=1'), 'n=1', added, encoding)).toEqual(joinedBy(added));
        },
      ),
      { ...SEEDED, numRuns: 300 },
    );
  },
);

test.each([
  ['a\r\nb\nc\r\n', 'a\nb\nc', 'A\nB\nC', 'A\r\nB\nC\r\n'],
  ['a\r\nb\nc\n', 'b', 'b\nb2', 'a\r\nb\nb2\nc\n'],
  ['a\nb\r\nc', 'b\n', 'b\nb2\n', 'a\nb\r\nb2\r\nc'],
  ['a\rb\r', 'a\nb', 'a\nx\nb', 'a\rx\rb\r'],
  ['a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['a\r\nb\r\n', '\r\n', '\n', 'a\nb\n'],
  ['a\r\nb\r\n', 'a\nb', 'x\r\nb', 'x\r\nb\r\n'],
  ['a\r\nb\r\n', 'a\nb', 'a\r\nc', 'a\r\nc\r\n'],
  ['a \xff b', 'a \ufffd b', 'a \ufffd c', 'a \xff c'],
])('in %j, replacing %j with %j gives %j', (before, old, added, after) => {
  expect(edit(latin(before), old, added, 'utf-8')).toEqual(latin(after));
});

test.each([
  ['half a character of Shift JIS', '\x95\x5c', '\\', '/', undefined, 'as encoding'],
  ['a character that the encoding lacks', 'a', 'a', '日', 'windows-1252', 'lacks'],
  ['writing a stray byte back', 'a\xffb', 'a\ufffdb', 'x\ufffdy', 'utf-8', 'cannot be written back'],
  ['joining stray bytes', '\xc3-\xa9', '-', '', 'utf-8', 'would not read as'],
])('%s is refused', (_, before, old, added, encoding, cause) => {
  expect(edit(latin(before), old, added, encoding)).toContain(cause);
});

test('the end of a large file with a stray byte can be edited', () => {
  const start = Buffer.concat([latin('\xff'), Buffer.from('é line\r\n'.repeat(1_000_000))]);
  const after = edit(Buffer.concat([start, latin('n=1')]), 'n=1', 'n=2', 'utf-8');
  expect(Buffer.concat([start, latin('n=2')]).equals(Buffer.from(after))).toBe(true);
});

test('lines that an edit only repeats keep their own line ends when others are added or removed', () => {
  const file = latin('a\nb\r\nc\nd\r\ne\n');
  const old = 'a\nb\nc\nd\ne';
  expect(edit(file, old, 'A\nnew\nb\nc\nd\nE')).toEqual(latin('A\nnew\nb\r\nc\nd\r\nE\n'));
  expect(edit(file, old, 'A\nc\nd\nE')).toEqual(latin('A\nc\nd\r\nE\n'));
});
