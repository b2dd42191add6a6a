import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../contracts/testing/fixtures.ts';
import { matchingPaths } from './glob.ts';

const PATHS = [
  '.env',
  '.github/ci.yml',
  'a.md',
  'app/(auth)/[id]/page.tsx',
  'b (1).md',
  'c++/ü 日本.h',
  '{{x}}/a.py',
];

test.each([
  ['*.md', ['a.md', 'b (1).md']],
  ['*.{yml,h}', ['.github/ci.yml', 'c++/ü 日本.h']],
  ['*(1).md', ['b (1).md']],
  ['[!a]*.md', ['b (1).md']],
  ['@(a|z).md', ['a.md']],
  ['app/(auth)/**', ['app/(auth)/[id]/page.tsx']],
  ['**/\\[id\\]/*.{ts,tsx}', ['app/(auth)/[id]/page.tsx']],
  ['{{x}}/*', ['{{x}}/a.py']],
  ['c++', ['c++/ü 日本.h']],
  ['/mission/*env', ['.env']],
  ['!*.{md,tsx,py,h}', ['.env', '.github/ci.yml']],
])('the glob %s', (pattern, value) => {
  expect(matchingPaths(PATHS, '', pattern, true)).toEqual({ ok: true, value });
});

test('any name is found by itself, by its folder and by wildcards', () => {
  const name = fc
    .string({ unit: fc.constantFrom(...'ab1 .,-_()[]{}!@#$%^&+=|\'";é日😀'), minLength: 1, maxLength: 8 })
    .filter((text) => !/^\.+$/.test(text));
  fc.assert(
    fc.property(name, name, fc.boolean(), (folder, file, atAnyDepth) => {
      const path = `${folder}/${file}`;
      for (const pattern of [path, '**', '*/*', `**/${file}`, `./${folder}/*`])
        expect([pattern, matchingPaths([path], '', pattern, atAnyDepth)]).toEqual([
          pattern,
          { ok: true, value: [path] },
        ]);
    }),
    { ...SEEDED, numRuns: 500 },
  );
});
