import { expect, test } from 'vitest';
import { type Cell, winningCells } from '#contracts';
import { cellsOf, linesThrough } from './geometry.ts';

const cells = (text: string) => text.split(' ').map((cell) => [...cell].map(Number) as Cell);

test('discs stack from the bottom', () => {
  expect(cellsOf([3, 3, 4])).toEqual(cells('03 13 04'));
});

test('five in a row is one line', () => {
  expect(linesThrough(winningCells([0, 0, 1, 1, 3, 3, 4, 4, 2])!)).toEqual([cells('00 04')]);
});

test('one disc can complete two lines', () => {
  expect(linesThrough(cells('03 12 21 30 31 32 33'))).toEqual([cells('30 33'), cells('03 30')]);
});
