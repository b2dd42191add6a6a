import { expect, test } from 'vitest';
import { frontierOf, isPriced, layOutPlot } from './plot-layout.ts';
import { ratingOf } from './rating-fixture.ts';
import { groupsOf } from './standings.ts';

const standings = groupsOf([
  ratingOf('unknown', 2000, { cost_per_game_usd: null }),
  ratingOf('dear', 1800, { cost_per_game_usd: 2 }),
  ratingOf('cheap', 1600, { cost_per_game_usd: 0.00002 }),
  ratingOf('wasteful', 1600, { cost_per_game_usd: 0.5 }),
  ratingOf('free', 1400),
  ratingOf('weak', 1380),
])
  .flat()
  .filter(isPriced);

test('the frontier leaves out what is beaten, and what has no known cost', () => {
  expect(frontierOf(standings).map(({ agent }) => agent)).toEqual(['free', 'cheap', 'dear']);
});

test.each([341, 814])('at %d px, free agents stand apart in their lane and all have labels', (width) => {
  const { dots, freeLane, costTicks } = layOutPlot(standings, width, (text) => text.length * 7);
  const inLane = dots.filter(({ x }) => x < freeLane!.x + freeLane!.width);
  expect(inLane.map(({ text }) => text)).toEqual(['free', 'weak']);
  expect(inLane[0]!.x).not.toBe(inLane[1]!.x);
  expect(dots.filter(({ label }) => label === null)).toEqual([]);
  expect(costTicks[1]!.x - costTicks[0]!.x).toBeGreaterThan(50);
});
