import fc from 'fast-check';
import { expect, test } from 'vitest';
import { missionPath } from './files.ts';

test.each([
  ['notes.md', 'notes.md'],
  ['./a//b/../c/', 'a/c'],
  ['/mission/a.txt', 'a.txt'],
  ['/mission', ''],
  ['cafe\u0301.txt', 'caf\u00e9.txt'],
])('%s is %s', (given, value) => {
  expect(missionPath(given)).toEqual({ ok: true, value });
});

test('an accepted path stays inside, and is its own one spelling', () => {
  const pieces = fc.constantFrom('..', '.', '/', '/', 'a', '/mission', '~', 'c:', '\\', '\0', ' ');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 8 }), (parts) => {
      const path = missionPath(parts.join(''));
      if (!path.ok) return;
      expect(path.value).not.toMatch(/^\/|(^|\/)\.\.?(\/|$)|\/\/|[\\\0]/);
      expect(missionPath(path.value)).toEqual(path);
    }),
    { seed: 5, numRuns: 2000 },
  );
});
