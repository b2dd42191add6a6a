import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../contracts/testing/fixtures.ts';
import { merged } from './merge.ts';

const bytesOf = (lines: string[]) => Buffer.from(lines.join(''), 'latin1');

test('changes to lines that lie apart are both kept, byte for byte, and those to one line are refused', () => {
  const line = fc.constantFrom('\n', '\r\n', '\x80\n', '\xff\xfe\r\n');
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), fc.nat(), fc.nat(), (ends, one, other) => {
      const base = ends.map((end, number) => `${number}${end}`);
      const [a, b] = [one % base.length, other % base.length];
      const result = merged(bytesOf(base), bytesOf(base.with(a, 'A\n')), bytesOf(base.with(b, 'B\n')));
      expect(result).toEqual(Math.abs(a - b) > 1 ? bytesOf(base.with(a, 'A\n').with(b, 'B\n')) : null);
    }),
    SEEDED,
  );
});

test('a file of 200,000 lines is merged, and a binary one is not', () => {
  const base = Array.from({ length: 200_000 }, (_, number) => `${number}\n`);
  const both = (lines: string[]) =>
    merged(bytesOf(lines), bytesOf(['A\n', ...lines]), bytesOf([...lines, 'B\n']));
  expect(both(base)?.equals(bytesOf(['A\n', ...base, 'B\n']))).toBe(true);
  expect(both(['a\n', '\0\n'])).toBeNull();
});
