import { expect, test } from 'vitest';
import { aimAfter } from './aim.ts';

const FULL_CENTRE = [3, 3, 3, 3, 3, 3];

test.each([
  ['starts in the centre', [], null, 1, 3],
  ['starts beside a full centre', FULL_CENTRE, null, 1, 2],
  ['skips a full column', FULL_CENTRE, 4, -1, 2],
  ['leaves a column that has filled', FULL_CENTRE, 3, 1, 4],
  ['stops at the edge', [], 6, 1, 6],
] as const)('the aim %s', (_, moves, aim, by, expected) => {
  expect(aimAfter(moves, aim, by)).toBe(expected);
});
