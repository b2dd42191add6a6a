import fc from 'fast-check';
import { expect, test } from 'vitest';
import { durationText, inert, jsonText } from './text.ts';

test.each([
  ['a colour', '\x1b[31mred', '\\u001b[31mred'],
  ['a window title', '\x1b]0;mine\x07', '\\u001b]0;mine\\u0007'],
  ['a one-byte escape', '\x9b2J', '\\u009b2J'],
  ['reversed text', 'a\u202eb', 'a\\u202eb'],
  ['a forged line', 'no\r\nrandom wins\n', 'no random wins'],
  ['nothing', 'colonne 3 · 第三列 🙂', 'colonne 3 · 第三列 🙂'],
])('inert defuses %s', (_, text, shown) => {
  expect(inert(text)).toBe(shown);
});

test('JSON holds no control code but its own newlines, and reads back unchanged', () => {
  const unit = fc.constantFrom('\x1b', '\x7f', '\x9b', '\n', '\u202e', '\\', '"', 'a');
  fc.assert(
    fc.property(fc.string({ unit }), (reply) => {
      const text = jsonText({ reply });
      expect(text).toMatch(/^[ -~\n]*$/);
      expect(JSON.parse(text)).toEqual({ reply });
    }),
  );
});

test.each([
  [0.4, '0 ms'],
  [1250, '1.3 s'],
  [119_900, '1 min 59 s'],
])('%d ms reads as %s', (ms, text) => {
  expect(durationText(ms)).toBe(text);
});
