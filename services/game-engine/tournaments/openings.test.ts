import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { MAX_PAIRS, threatenedColumns, winningColumns } from '#contracts';
import { Book, keyOf } from '../../analyst/book/book.ts';
import { openingAt } from './openings.ts';
import { OPENINGS_V1 } from './openings-v1.ts';

const openingsOf = (seed: number, count: number) =>
  Array.from({ length: count }, (_, k) => openingAt(seed, k));

test('the largest tournament gets distinct openings, each proved drawn and with nothing forced', () => {
  const book = Book.read();
  const openings = openingsOf(1, MAX_PAIRS);
  expect(new Set(openings.map(keyOf)).size).toBe(MAX_PAIRS);
  expect(openings.filter((moves) => book.signOf(moves) !== 0)).toEqual([]);
  expect(
    openings.filter((moves) => winningColumns(moves).length + threatenedColumns(moves).length > 0),
  ).toEqual([]);
  expect(openings.findIndex((moves) => moves.length > 4)).toBe(101);
});

test('the seed decides the order', () => {
  expect(openingsOf(1, 10)).not.toEqual(openingsOf(2, 10));
});

test('version 1 stays as it was published: the list, and what a seed picks from it', () => {
  expect(
    createHash('sha256').update(OPENINGS_V1.flat().join(' ')).digest('hex').slice(0, 16),
  ).toMatchInlineSnapshot(`"600f6141d7a1b36b"`);
  expect(
    openingsOf(1, 4)
      .map((moves) => moves.join(''))
      .join(' '),
  ).toMatchInlineSnapshot(`"4662 0553 4661 1020"`);
});
