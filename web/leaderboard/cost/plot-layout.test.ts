import { expect, test } from 'vitest';
import { costing, ratingOf } from '../../testing/ratings.ts';
import { groupsOf } from '../ratings/ranking.ts';
import { frontierOf, isPriced, layOutPlot } from './plot-layout.ts';

const entries = groupsOf([
  ratingOf('perfect', 2400, { kind: 'builtin' }),
  ratingOf('unknown', 2000, costing(0, 20)),
  ratingOf('dear', 1800, costing(2)),
  ratingOf('cheap', 1600, costing(0.00002)),
  ratingOf('wasteful', 1600, costing(0.5)),
  ratingOf('free', 1400),
  ratingOf('weak', 1380),
])
  .flat()
  .filter(isPriced);

test('the frontier leaves out built-in bots, unknown costs and what is beaten', () => {
  expect(frontierOf(entries).map(({ agent }) => agent)).toEqual(['free', 'cheap', 'dear']);
});

test.each([341, 814])('at %d px, free agents stand apart in their lane and all have labels', (width) => {
  const { dots, freeLane, costTicks } = layOutPlot(entries, width, (text) => text.length * 7);
  const inLane = dots.filter(({ x }) => x < freeLane!.x + freeLane!.width);
  expect(inLane.map(({ text }) => text)).toEqual(['perfect', 'free', 'weak']);
  expect(inLane[1]!.x).not.toBe(inLane[2]!.x);
  expect(dots.filter(({ label }) => label === null)).toEqual([]);
  expect(costTicks[1]!.x - costTicks[0]!.x).toBeGreaterThan(50);
});

test('a lower bound is plotted and marked, and pushes nobody off the frontier', () => {
  const ratings = [
    ratingOf('bounded', 1800, costing(0.5, 1)),
    ratingOf('exact', 1700, costing(1)),
    ratingOf('cheap', 1600, costing(0.1)),
    ratingOf('beaten', 1500, costing(0.2, 1)),
  ];
  const { dots, frontierPath } = layOutPlot(groupsOf(ratings).flat().filter(isPriced), 800, () => 50);
  expect(dots.map(({ text, isOnFrontier }) => [text, isOnFrontier])).toEqual([
    ['bounded (≥ $0.5000)', true],
    ['exact', true],
    ['cheap', true],
    ['beaten (≥ $0.2000)', false],
  ]);
  expect(frontierPath.match(/V[\d.]+/g)).toEqual([`V${dots[0]!.y}`]);
});
