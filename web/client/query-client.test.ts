import { expect, test } from 'vitest';
import { backoffMs } from './query-client.ts';

test('waits grow from a moment to ten seconds, and no further', () => {
  expect([1, 2, 9, 5000].map(backoffMs)).toEqual([400, 600, 10_000, 10_000]);
});
