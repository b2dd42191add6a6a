import { expect, test } from 'vitest';
import { formatPrice, formatRating, formatShare } from './figures.ts';

test('a share is never rounded to all or nothing', () => {
  const shares = [null, 0, 0.0002, 0.4567, 0.9996, 1];
  expect(shares.map(formatShare)).toEqual(['–', '0%', '<0.1%', '45.7%', '>99.9%', '100%']);
});

test('neither an unknown cost nor a tiny one reads as free', () => {
  expect([null, 0, 0.00001].map(formatPrice)).toEqual(['unknown', 'free', '<$0.0001']);
});

test('a rating is whole, and zero has no sign', () => {
  expect([1499.6, -0.2, -31].map(formatRating)).toEqual(['1500', '0', '−31']);
});
