import { expect, test } from 'vitest';
import { overlaps, placeLabels } from './labels.ts';

const BOUNDS = { x: 0, y: 0, width: 300, height: 300 };
const at = (x: number, y: number) => ({ x, y, labelWidth: 60 });

test('a label sits to the right of its dot, unless the edge or a line is there', () => {
  const line = { x: 130, y: 180, width: 2, height: 120 };
  const labels = placeLabels([at(100, 50), at(290, 100), at(100, 240)], BOUNDS, [line]);
  expect(labels).toMatchObject([
    { x: 110, y: 42 },
    { x: 220, y: 92 },
    { x: 30, y: 232 },
  ]);
});

test('in a crowd no labels collide, and those without room are left out', () => {
  const crowd = Array.from({ length: 30 }, (_, place) => at(150 + (place % 3), 150 + (place % 5)));
  const placed = placeLabels(crowd, BOUNDS, []).filter((label) => label !== null);
  expect(placed.length).toBeGreaterThan(10);
  expect(placed.length).toBeLessThan(crowd.length);
  expect(placed.filter((a) => placed.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
});
