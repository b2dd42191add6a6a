import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../contracts/testing/fixtures.ts';
import { merged } from './merge.ts';

const bytesOf = (lines: string[]) => Buffer.from(lines.join(''), 'latin1');

test('changes to different lines are both kept, byte for byte, and those to one line are refused', () => {
  const line = fc.constantFrom('\n', '\r\n', '\x80\n', '\xff\xfe\r\n');
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), fc.nat(), fc.nat(), (ends, one, other) => {
      const base = ends.map((end, number) => `${number}${end}`);
      const [a, b] = [one % base.length, other % base.length];
      const result = merged(bytesOf(base), bytesOf(base.with(a, 'A\n')), bytesOf(base.with(b, 'B\n')));
      expect(result).toEqual(a !== b ? bytesOf(base.with(a, 'A\n').with(b, 'B\n')) : null);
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

test('replacements, deletions and insertions merge in either order, unless both insert at one place', () => {
  const writer = fc.constantFrom(null, 'A', 'B');
  const step = fc.record({ insertedBy: writer, changedBy: writer, isDeleted: fc.boolean() });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
      // A line is inserted only between two lines that its writer keeps, so the diff shows exactly where.
      const inserterAt = (at: number) =>
        [steps[at - 1]?.changedBy, steps[at].changedBy].some((by) => by === steps[at].insertedBy) ||
        (steps[at - 1]?.changedBy && steps[at - 1].changedBy === steps[at].changedBy)
          ? null
          : steps[at].insertedBy;
      const after = (...writers: (string | null)[]) =>
        bytesOf(
          steps.flatMap(({ changedBy, isDeleted }, at) => [
            writers.includes(inserterAt(at)) ? `new ${at}\n` : '',
            !writers.includes(changedBy) ? `${at}\n` : isDeleted ? '' : `${changedBy} ${at}\n`,
          ]),
        );
      expect(merged(after(), after('A'), after('B'))).toEqual(after('A', 'B'));
      expect(merged(after(), after('B'), after('A'))).toEqual(after('A', 'B'));
      expect(merged(after(), after('A'), after('A'))).toEqual(after('A'));
      const appended = (by: string) => Buffer.concat([after(by), bytesOf(['end\n', `${by}\n`])]);
      const base = Buffer.concat([after(), bytesOf(['end\n'])]);
      expect(merged(base, appended('A'), appended('B'))).toBeNull();
    }),
    SEEDED,
  );
});

test.each([
  ['neighbours that were equal', '0 0 0 ', 'A 0 0 ', '0 B 0 ', 'A B 0 '],
  ['two insertions at one place', 'a b ', 'a x b ', 'a y b ', null],
  ['an insertion beside a change that also inserts', 'a b ', 'A x b ', 'a x b ', null],
  ['an insertion among deleted lines', 'a b c d ', 'a d ', 'a b x c d ', null],
  ['two removals of one duplicate', 'a x x b ', 'A x b ', 'a x B ', null],
  ['a line after one that lost its line end', 'a b ', 'a B', 'a b c ', null],
])('%s', (_, base, first, second, expected) => {
  const [from, one, other] = [base, first, second].map((text) => Buffer.from(text.replaceAll(' ', '\n')));
  for (const result of [merged(from, one, other), merged(from, other, one)])
    expect(result?.toString().replaceAll('\n', ' ') ?? null).toBe(expected);
});
