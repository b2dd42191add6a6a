import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../../contracts/testing/fixtures.ts';
import { entriesOf, linesOf, pagesOf } from './pages.ts';

const entries = fc.array(
  fc.record({ text: fc.string({ unit: fc.constantFrom('a', '\n', '"', '}', '😀', '\ud83d') }) }),
);

test('pages are within their size, and each survives as UTF-8', () => {
  fc.assert(
    fc.property(entries, fc.integer({ min: 2, max: 20 }), (written, maxChars) => {
      const pages = pagesOf(linesOf(written), maxChars);
      expect(pages.filter((page) => page.length > maxChars)).toEqual([]);
      expect(entriesOf(pages.map((page) => Buffer.from(page).toString()).join(''))).toEqual(written);
    }),
    SEEDED,
  );
});

test('an append that is torn anywhere spoils no other', () => {
  fc.assert(
    fc.property(entries, entries, fc.nat(100), entries, (before, torn, cut, after) => {
      const stored = linesOf(before) + linesOf(torn).slice(0, cut);
      const survivors = entriesOf(stored);
      expect(survivors).toEqual([...before, ...torn.slice(0, survivors.length - before.length)]);
      expect(entriesOf(stored + linesOf(after))).toEqual([...survivors, ...after]);
    }),
    SEEDED,
  );
});
