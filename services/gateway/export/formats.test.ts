import { expect, test } from 'vitest';
import { FORMATS } from './formats.ts';

test('CSV marks as text the ids that a spreadsheet would read as numbers, and nothing else', () => {
  const record = { a: '012345678901', b: '12e456789012', c: '12e45678901f', reply: '3', ms: 123456789012 };
  expect(FORMATS.csv.line(record)).toBe("'012345678901,'12e456789012,12e45678901f,3,123456789012\r\n");
});
