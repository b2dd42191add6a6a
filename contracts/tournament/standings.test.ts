import { expect, test } from 'vitest';
import { NO_SPEND } from '../agents/spend.ts';
import { headlineOf, standingsOf } from './standings.ts';
import type { TournamentState } from './tournament.ts';

/** Each result is two places among ada, bob, cy and di, and the wins of each. */
function summaryOf(results: number[][], terms: Partial<TournamentState> = {}) {
  const state = {
    format: 'round_robin',
    status: 'finished',
    given_up: 0,
    entrants: ['ada', 'bob', 'cy', 'di'].map((id) => ({ id, spend: NO_SPEND })),
    pairings: results.map(([a, b, wins_a, wins_b]) => ({ a, b, wins_a, wins_b, draws: 0 })),
    ...terms,
  } as TournamentState;
  const standings = standingsOf(state, []);
  return [
    headlineOf(state, standings),
    standings.map(({ rank, agent }) => `${rank ?? '-'} ${agent}`).join(', '),
  ];
}

test("a gauntlet's challenger with the best score is still behind an opponent that beat it", () => {
  const results = [
    [0, 1, 4, 6],
    [0, 2, 10, 0],
    [0, 3, 10, 0],
  ];
  expect(summaryOf(results, { format: 'gauntlet' })).toEqual([
    'ada lost to bob; beat cy and di',
    '1 bob, 2 ada, 3 cy, 3 di',
  ]);
});

test.each([
  ['finished', 'ada tied with bob; beat cy'],
  ['running', 'ada is level with bob; leads cy'],
  ['cancelled', 'ada was level with bob; led cy'],
] as const)('a tie in a gauntlet that is %s', (status, headline) => {
  const results = [
    [0, 1, 2, 2],
    [0, 2, 3, 1],
    [0, 3, 0, 0],
  ];
  expect(summaryOf(results, { format: 'gauntlet', status })).toEqual([headline, '1 ada, 1 bob, 3 cy, - di']);
});

test.each([
  [[0, 0], {}, null],
  [[3, 1], {}, 'ada won'],
  [[1, 3], { status: 'paused' }, 'bob leads'],
  [[2, 2], {}, 'ada and bob share first place'],
  [[2, 1], { given_up: 1 }, 'ada has the best score, with games missing'],
] as const)('a round robin at %j with %j', (wins, terms, headline) => {
  expect(summaryOf([[0, 1, ...wins]], terms)[0]).toBe(headline);
});
