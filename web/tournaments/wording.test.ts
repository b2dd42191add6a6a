import { expect, test } from 'vitest';
import { formatPoints } from './wording.ts';

test('half points', () => {
  expect([0, 0.5, 3, 3.5].map(formatPoints)).toEqual(['0', '½', '3', '3½']);
});
