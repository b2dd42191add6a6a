import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ApiError, type StreamEvent, streamEventsOf } from '#contracts';
import { logOf, MATCH_ID } from '../testing/matches.ts';
import { Connection } from './connection.ts';
import type { StreamHandlers } from './event-stream.ts';

const EVENTS = logOf([3, 'garble', 4]).flatMap(streamEventsOf);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const streams: (StreamHandlers & { url: string; fail: (error?: Error) => void })[] = [];
  const onGap = vi.fn();
  const connection = new Connection({
    read: (url, handlers) => new Promise((_, fail) => streams.push({ url, fail, ...handlers })),
    onMatchesChanged: vi.fn(),
    onTournamentMatch: vi.fn(),
    onGap,
  });
  const serve = async (events: StreamEvent[]) => {
    await vi.runOnlyPendingTimersAsync();
    const stream = streams.at(-1)!;
    stream.onOpen();
    for (const { event, data } of events) stream.onEvent(event, JSON.stringify(data));
    return stream;
  };
  const follow = () => {
    const heard: StreamEvent[] = [];
    connection.follow(MATCH_ID, (event) => heard.push(event));
    return heard;
  };
  connection.wake();
  return { connection, streams, onGap, serve, follow };
}

test('followers share one request', async () => {
  const { streams, serve, follow } = setUp();
  const heard = [follow(), follow()];
  await serve(EVENTS);
  expect(streams.map(({ url }) => url)).toEqual([`/api/events?topics=matches,match:${MATCH_ID}`]);
  expect(heard).toEqual([EVENTS, EVENTS]);
});

test('after a drop, each event is still heard once', async () => {
  const { connection, onGap, serve, follow } = setUp();
  const heard = follow();
  (await serve(EVENTS.slice(0, 4))).fail();
  await vi.advanceTimersByTimeAsync(0);
  expect(connection.status()).toBe('reconnecting');
  await serve(EVENTS);
  expect(connection.status()).toBe('live');
  expect(heard).toEqual(EVENTS);
  expect(onGap).toHaveBeenCalledOnce();
});

test('a late follower hears the match from its start, and the early one nothing twice', async () => {
  const { serve, follow } = setUp();
  const early = follow();
  const first = await serve(EVENTS.slice(0, 4));
  const late = follow();
  await serve(EVENTS);
  expect(first.signal.aborted).toBe(true);
  expect([early, late]).toEqual([EVENTS, EVENTS]);
});

test('a hidden tab lets go, and refreshes on its return', async () => {
  const { connection, streams, onGap, serve, follow } = setUp();
  const stream = await serve([]);
  connection.sleep();
  follow();
  await vi.runAllTimersAsync();
  expect(streams).toHaveLength(1);
  expect(stream.signal.aborted).toBe(true);
  connection.wake();
  await serve([]);
  expect(onGap).toHaveBeenCalledOnce();
});

test('it backs off to five seconds at most, and never gives up', async () => {
  const { streams } = setUp();
  await vi.runOnlyPendingTimersAsync();
  const waitsMs = [];
  for (let failure = 0; failure < 12; failure += 1) {
    const before = Date.now();
    streams[failure]!.fail(new ApiError(503, 'NATS is away.'));
    await vi.advanceTimersToNextTimerAsync();
    waitsMs.push(Date.now() - before);
  }
  expect(waitsMs[0]).toBeLessThanOrEqual(250);
  expect(waitsMs.at(-1)).toBeGreaterThanOrEqual(2500);
  expect(Math.max(...waitsMs)).toBeLessThanOrEqual(5000);
});
