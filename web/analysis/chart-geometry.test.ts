import { expect, test } from 'vitest';
import { areaOf, lineOf, plyAt, xOf } from './chart-geometry.ts';

test('a click on a position finds it, and a drag past either end stops there', () => {
  for (let ply = 0; ply <= 42; ply++) expect(plyAt(xOf(ply, 42) / 100, 42)).toBe(ply);
  expect([plyAt(-0.3, 9), plyAt(1.3, 9)]).toEqual([0, 9]);
});

test('a game that is only partly revealed fills only its part', () => {
  expect(areaOf(['win', 'draw', 'loss'], 4)).toBe('0,50 0,12.5 25,50 50,87.5 50,50');
});

test('a match with no moves is one point', () => {
  expect(lineOf(['win'], 0)).toBe('0,12.5');
});
