import { expect, test } from 'vitest';
import { nextCursorOf } from './urls.ts';

test.each([
  ['</api/history?limit=2&cursor=a%2Bb>; rel="next"', 'a+b'],
  ['<https://example.test/api/history?cursor=1>; rel="prev", </api/history?cursor=2>; rel=next', '2'],
  [null, null],
])('the Link header %j leads to cursor %j', (header, cursor) => {
  expect(nextCursorOf(header)).toBe(cursor);
});
