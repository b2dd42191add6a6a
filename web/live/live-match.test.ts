import { expect, test } from 'vitest';
import { type MatchEvent, streamEventsOf, summaryOf } from '#contracts';
import { logOf } from '../testing/matches.ts';
import { applyEvent, INITIAL_STREAM_STATE, liveMatchOf, rejectionsAt } from './live-match.ts';

const WIN = [0, 1, 0, 1, 0, 1, 0];

function seen(fetched: MatchEvent, streamed: MatchEvent[]) {
  return liveMatchOf(
    summaryOf(fetched),
    streamed.flatMap(streamEventsOf).reduce(applyEvent, INITIAL_STREAM_STATE),
  );
}

test('the stream brings an early summary up to the result', () => {
  const log = logOf(WIN);
  // The stream does not carry what was spent.
  const { spend_a, spend_b, ...result } = summaryOf(log.at(-1)!);
  expect(seen(log[0]!, log)).toMatchObject({ ...result, ended_at: null, thinking: null });
});

test('a stream that is still catching up takes nothing back', () => {
  const log = logOf([3, 3, 4]);
  expect(seen(log.at(-1)!, log.slice(0, 2))).toMatchObject({ moves: [3, 3, 4], thinking: null });
});

test('nobody thinks once the summary says that the match is over', () => {
  const log = logOf([3, 'cancel']);
  expect(seen(log.at(-1)!, log.slice(0, -1))).toMatchObject({ status: 'cancelled', thinking: null });
});

test('a rejected reply is kept with its turn, and the same agent thinks again', () => {
  const log = logOf([3, 'garble']);
  const match = seen(log[0]!, log);
  expect(rejectionsAt(match, 0)).toEqual([]);
  expect(rejectionsAt(match, 1)).toMatchObject([{ agent: 'bob', kind: 'invalid_reply' }]);
  expect(match).toMatchObject({
    thinking: { agent: 'bob', ply: 1 },
    latencyMsByPly: { 0: 12 },
    timeoutMsByPlayer: { X: 1000, O: 2000 },
  });
});
