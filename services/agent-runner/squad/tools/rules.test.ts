import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_FILE_BYTES } from '#contracts';
import { readableText } from './readable-text.ts';
import { changesBetween } from './shell/changes.ts';
import { withDistinctNames } from './tool-names.ts';

const bytes = Buffer.from('text');

test('any tools get names that are valid and distinct', () => {
  const word = fc.oneof(
    fc.constantFrom('a', 'a.b', 'a_b', '', 'x'.repeat(60)),
    fc.string({ unit: 'binary' }),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(word, word)), (pairs) => {
      const names = withDistinctNames(pairs.map((pair) => ({ name: pair.join('_') }))).map(
        ({ name }) => name,
      );
      expect(new Set(names).size).toBe(pairs.length);
      for (const name of names) expect(name).toMatch(/^(?=.*_)(?!.*__)[A-Za-z][\w-]{0,47}$/);
    }),
    { seed: 1 },
  );
});

test.each([
  ['back\\slash', bytes, 'backslash'],
  ['../out', bytes, 'leads out'],
  ['cafe\u0301', bytes, 'NFC'],
  ['large', Buffer.alloc(MAX_FILE_BYTES + 1), 'at most'],
])('a file moved to %s is not saved, and so not deleted either', (name, content, reason) => {
  expect(changesBetween(new Map([['old', bytes]]), [{ name, bytes: content }])).toEqual({
    written: new Map(),
    deleted: [],
    refusals: [expect.stringContaining(reason), expect.stringContaining('no file was deleted')],
  });
});

test.each([
  [
    'text/html',
    '<nav>Menu</nav><h1>Title</h1><script>x()</script><a href="b">Link</a>',
    'Title\n\nLink [https://a.test/b]',
  ],
  ['text/html', '<table><tr><th>a<th>b<tr><td>1<td>2</table>', 'a | b | \n1 | 2 | '],
  ['text/html', '<meta charset="iso-8859-1">caf\xe9', 'café'],
  ['text/csv; charset=windows-1252', '\x80 5', '€ 5'],
  ['text/plain', '\xff\xfe\xe9\0', 'é'],
  ['', '<!DOCTYPE html><p>1 &lt; 2', '1 < 2'],
  ['application/ld+json; charset=unknown', '{"a":"<b>"}', '{"a":"<b>"}'],
])('a page of type "%s" reads as text: %s', (type, body, value) => {
  expect(readableText(Buffer.from(body, 'latin1'), type, 'https://a.test/a')).toEqual({ ok: true, value });
});

test('a page that is not text is refused', () => {
  expect(readableText(bytes, 'application/pdf', 'https://a.test/')).toMatchObject({
    problem: { status: 415 },
  });
});
