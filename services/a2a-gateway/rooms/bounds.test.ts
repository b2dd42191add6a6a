import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHAT_RATE, refuse } from '#contracts';
import { Hearing } from './message-buffer.ts';
import { Spectators } from './client/spectators.ts';
import { Pacer } from './client/pacer.ts';

test('paced commands never outrun the rate', () => {
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.constant(0), fc.nat(2500)), { minLength: 30, maxLength: 80 }),
      (gaps) => {
        const pacer = new Pacer();
        let now = 1_000_000;
        const sentAt = gaps.map((gap) => {
          now += gap;
          for (let waitMs = pacer.take(now); waitMs > 0; waitMs = pacer.take(now)) now += waitMs;
          return now;
        });
        const spareOf = (first: number, last: number) =>
          CHAT_RATE.burst +
          Math.ceil((sentAt[last]! - sentAt[first]!) / 1000) * CHAT_RATE.perSecond -
          (last - first + 1);
        const spare = sentAt.flatMap((_, last) =>
          sentAt.slice(0, last).map((_at, first) => spareOf(first, last)),
        );
        expect(Math.min(...spare)).toBeGreaterThanOrEqual(0);
      },
    ),
    { seed: 6, numRuns: 100 },
  );
});

test('the latest 100 messages are kept, and the loss of the rest is told once', async () => {
  const hearing = new Hearing();
  for (let n = 0; n < 103; n++) hearing.add({ type: 'say', content: String(n), timestamp: '' }, false);
  const read = () => hearing.read({ callerId: '', digest: '', afterSeq: 0, onlyUnheard: true, waitMs: 0 });
  const first = await read();
  expect([first.dropped, first.heard[0]?.message.content]).toEqual([3, '3']);
  hearing.markGiven(first.heard.map(({ seq }) => seq));
  const second = await read();
  expect([second.dropped, second.heard.at(-1)?.message.content]).toEqual([0, '102']);
});

test("one caller's whispers do not take every spectator's place", async () => {
  let knocks = 0;
  const door = async () => refuse(503, `Knock ${++knocks}`);
  const spectators = new Spectators({ isOurs: true, door, loginOf: () => ({ token: '', ownerId: '' }) });
  const waiting = new AbortController();
  const follow = (callerId: string, signal = waiting.signal) =>
    spectators.follow(callerId, 'sage', signal, () => {});
  for (let whisper = 0; whisper < 200; whisper++) await follow('greedy');
  await follow('another');
  expect(knocks).toBe(21);
  waiting.abort();
  await follow('greedy', new AbortController().signal);
  expect(knocks).toBe(22);
});
