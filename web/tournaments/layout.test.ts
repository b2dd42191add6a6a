import { expect, test } from 'vitest';
import { assignSlots, tallyBetween } from './layout.ts';

test('a pairing reads from either side', () => {
  const pairings = [{ agent_a: 'ada', agent_b: 'bob', wins_a: 3, wins_b: 1, draws: 2 }];
  expect(tallyBetween(pairings, 'ada', 'bob')).toEqual({ wins: 3, draws: 2, losses: 1 });
  expect(tallyBetween(pairings, 'bob', 'ada')).toEqual({ wins: 1, draws: 2, losses: 3 });
  expect(tallyBetween(pairings, 'bob', 'cy')).toBeNull();
});

test('boards keep their places', () => {
  expect(assignSlots(['a', 'b', 'c'], ['c', 'd'])).toEqual(['d', null, 'c']);
  expect(assignSlots(['d', null, 'c'], ['c', 'd', 'e', 'f'])).toEqual(['d', 'e', 'c', 'f']);
});
