import { expect, test } from 'vitest';
import { costing, ratingOf } from '../../testing/ratings.ts';
import { describeCost, formatGameCost, formatRating, formatShare } from './figures.ts';

test('a share is never rounded to all or nothing', () => {
  const shares = [null, 0, 0.0002, 0.4567, 0.9996, 1];
  expect(shares.map(formatShare)).toEqual(['–', '0%', '<0.1%', '45.7%', '>99.9%', '100%']);
});

test.each([
  [0, 3, 'unknown', 'cost unknown'],
  [0, 0, 'free', 'free'],
  [0.00001, 0, '$0.00001', '$0.00001 a game'],
  [1.2, 1, '≥ $1.20', '≥ $1.20 a game'],
])('%d dollars a game and %d calls of unknown cost read %s', (usd, unpriced, cell, words) => {
  const rating = ratingOf('ada', 1500, costing(usd, unpriced));
  expect([formatGameCost(rating), describeCost(rating)]).toEqual([cell, words]);
});

test('a rating is whole, and zero has no sign', () => {
  expect([1499.6, -0.2, -31].map(formatRating)).toEqual(['1500', '0', '−31']);
});
