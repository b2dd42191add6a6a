import { expect, test } from 'vitest';
import { pairingOf, readOpening, readTimeoutMs } from './match-input.ts';

test('the pairing is what was asked for, where that can play, and otherwise free', () => {
  const playable = ['claude', 'random', 'minimax'];
  expect(pairingOf(playable)).toEqual(['minimax', 'random']);
  expect(pairingOf(playable, 'claude')).toEqual(['claude', 'minimax']);
  expect(pairingOf(playable, 'claude', 'claude')).toEqual(['claude', 'claude']);
  expect(pairingOf(playable, 'gone', 'gone')).toEqual(['minimax', 'random']);
  expect(pairingOf(['solo'])).toEqual(['solo', 'solo']);
  expect(pairingOf([])).toBeNull();
});

test.each(['334', '3 3 4', ' 3, 3,4 '])('the opening "%s" is read', (text) => {
  expect(readOpening(text)).toEqual({ ok: true, value: [3, 3, 4] });
});

test.each([
  ['7', 'from 0 to 6'],
  ['-1', 'from 0 to 6'],
  ['3333333', 'full column'],
  ['0101010', 'connects four'],
])('the opening "%s" is refused', (text, why) => {
  expect(readOpening(text)).toMatchObject({ problem: { detail: expect.stringContaining(why) } });
});

test('a timeout is in seconds, and optional', () => {
  expect(readTimeoutMs('1.5')).toEqual({ ok: true, value: 1500 });
  expect(readTimeoutMs(' ')).toEqual({ ok: true, value: undefined });
  expect(['0', '3601', 'soon'].filter((text) => readTimeoutMs(text).ok)).toEqual([]);
});
