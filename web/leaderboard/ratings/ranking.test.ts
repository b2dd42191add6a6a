import { expect, test } from 'vitest';
import { ratingOf } from '../../testing/ratings.ts';
import { groupsOf, nameOf } from './ranking.ts';

test('each group has its own ranks, a tie shares one, and versions are told apart', () => {
  const groups = groupsOf([
    ratingOf('a', 1900, { group: 2, config_id: 'bbbbbbbbbbbb' }),
    ratingOf('a', 1600.2),
    ratingOf('b', 1599.9),
    ratingOf('c', 1300),
    ratingOf('d', 1100, { group: 2 }),
  ]);
  expect(groups.map((group) => group.map((entry) => `${entry.rank} ${nameOf(entry)}`))).toEqual([
    ['1 a (aaaaaa)', '1 b', '3 c'],
    ['1 a (bbbbbb)', '2 d'],
  ]);
});
