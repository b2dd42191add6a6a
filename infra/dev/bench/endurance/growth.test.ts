import { expect, test } from 'vitest';
import { floorsOf, keepsGrowing, MIN_READINGS } from './growth.ts';

const NOISE = 0.5;
const sawtooth = (at: number) => (at % 5) * 10;

test.each<[string, boolean, (at: number) => number]>([
  ['a leak', true, (at) => at * 0.1],
  ['a leak that is small beside the garbage', true, (at) => at * 0.1 + sawtooth(at)],
  ['a leak that rests for a window', true, (at) => (at < 55 ? at : Math.max(55, at - 15)) * 0.1],
  ['a leak behind a step', true, (at) => at * 0.1 + (at > 50 ? 30 : 0)],
  ['garbage', false, sawtooth],
  ['a step', false, (at) => (at > 50 ? 30 : 0)],
  ['two steps', false, (at) => (at > 35 ? 30 : 0) + (at > 80 ? 30 : 0)],
  ['a cache that fills', false, (at) => Math.min(at, 45)],
  ['a return to where it was', false, (at) => (at < 40 ? 60 : at * 0.5)],
  ['a creep within the noise', false, (at) => at * 0.01],
])('%s keeps growing: %s', (_, expected, added) => {
  const readings = Array.from({ length: 100 }, (_, at) => 40 + added(at));
  expect(keepsGrowing(floorsOf(readings), NOISE)).toBe(expected);
});

test('the fewest readings fill every window, and fewer are refused', () => {
  expect(floorsOf(new Array(MIN_READINGS).fill(1))).toEqual([1, 1, 1, 1, 1]);
  expect(() => floorsOf(new Array(MIN_READINGS - 1).fill(1))).toThrow('too few');
});
