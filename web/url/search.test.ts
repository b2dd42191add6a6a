import { expect, test } from 'vitest';
import { queryString } from '#contracts';
import { historySearchSchema, parseSearch, signInSearchSchema } from './search.ts';

test('values come back as they were written', () => {
  const search = { agent: '1e3', cursor: 'a+b/c=', limit: 5 };
  expect(historySearchSchema.parse(parseSearch(queryString({ ...search, status: undefined })))).toEqual(
    search,
  );
});

test('nonsense is dropped', () => {
  expect(historySearchSchema.parse(parseSearch('?status=lost&limit=0&agent=ada'))).toEqual({ agent: 'ada' });
});

test.each(['https://example.test/', '//example.test', '/\\example.test', '/\t/example.test'])(
  'signing in never leads to %j',
  (next) => {
    expect(signInSearchSchema.parse({ next }).next).toBeUndefined();
  },
);
