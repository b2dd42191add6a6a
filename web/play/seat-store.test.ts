import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { MATCH_ID } from '../testing/matches.ts';
import { MAX_KEPT_MATCHES, SeatStore } from './seat-store.ts';

const STARTED = { game_id: MATCH_ID, seat_tokens: { O: 'secret' } };

function storageOf(text: string | null = null) {
  const storage = {
    getItem: () => text,
    setItem: (_: string, value: string) => {
      text = value;
    },
  };
  return () => storage;
}

test.each([null, 'not JSON', '{"an":"object"}'])(
  'a seat outlives a reload, where storage held %j',
  (text) => {
    const storage = storageOf(text);
    new SeatStore(storage).keep(STARTED);
    expect(new SeatStore(storage).tokensFor(MATCH_ID)).toEqual({ O: 'secret' });
    expect(new SeatStore(storage).tokensFor(randomUUID())).toEqual({});
  },
);

test('only newer seats push one out', () => {
  const store = new SeatStore(storageOf());
  const sitDown = () => store.keep({ game_id: randomUUID(), seat_tokens: { X: 'other' } });
  store.keep(STARTED);
  for (let count = 1; count < MAX_KEPT_MATCHES; count += 1) sitDown();
  store.keep({ game_id: randomUUID() });
  expect(store.tokensFor(MATCH_ID)).toEqual({ O: 'secret' });
  sitDown();
  expect(store.tokensFor(MATCH_ID)).toEqual({});
});

test('where storage is blocked, the tab still holds its seat', () => {
  const store = new SeatStore(() => {
    throw new Error('Blocked');
  });
  store.keep(STARTED);
  expect(store.tokensFor(MATCH_ID)).toEqual({ O: 'secret' });
});
