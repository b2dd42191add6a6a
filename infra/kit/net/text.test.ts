import { expect, test } from 'vitest';
import { decodeText } from './text.ts';

test.each([
  ['c3a9', undefined, 'é'],
  ['efbbbfc3a9', 'windows-1252', 'é'],
  ['fffee900', undefined, 'é'],
  ['feff00e9', undefined, 'é'],
  ['e92080', 'windows-1252', 'é €'],
  ['93fa967b', 'shift_jis', '日本'],
  ['e920c3a9', undefined, '\ufffd é'],
])('the bytes %s in %s are %s', (hex, encoding, text) => {
  expect(decodeText(Buffer.from(hex, 'hex'), encoding)).toBe(text);
});
