import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Connection } from './connection.ts';
import type { StreamHandlers } from './event-stream.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a mission's follower hears its own events, and is told to catch up on each connection", async () => {
  const streams: (StreamHandlers & { url: string; drop: () => void })[] = [];
  const connection = new Connection({
    read: (url, handlers) => new Promise((drop) => streams.push({ url, drop, ...handlers })),
    onMatchesChanged: vi.fn(),
    onTournamentMatch: vi.fn(),
    onGap: vi.fn(),
  });
  const [ofOne, ofAll] = [vi.fn(), vi.fn()];
  connection.wake();
  connection.followMissions('one', ofOne);
  connection.followMissions(null, ofAll);
  await vi.runAllTimersAsync();
  streams[0]!.onOpen();
  for (const missionId of ['one', 'other']) {
    streams[0]!.onEvent('mission_changed', JSON.stringify({ missionId, seq: 1, type: `of ${missionId}` }));
  }
  streams[0]!.drop();
  await vi.runAllTimersAsync();
  streams[1]!.onOpen();

  expect(streams[1]!.url).toBe('/api/events?topics=matches,mission:one,missions');
  expect(ofOne.mock.calls.flat()).toEqual([null, 'of one', null]);
  expect(ofAll.mock.calls.flat()).toEqual([null, 'of one', 'of other', null]);
});
