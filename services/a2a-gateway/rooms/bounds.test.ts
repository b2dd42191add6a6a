import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHAT_RATE, refuse } from '#contracts';
import { Pacer } from './client/pacer.ts';
import { Spectators } from './client/spectators.ts';
import { MessageBuffer } from './message-buffer.ts';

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
  const buffer = new MessageBuffer();
  for (let n = 0; n < 103; n++) buffer.add({ type: 'say', content: String(n), timestamp: '' }, false);
  const read = () => buffer.read({ callerId: '', digest: '', afterSeq: 0, onlyUnread: true, waitMs: 0 });
  const first = await read();
  expect([first.dropped, first.heard[0]?.message.content]).toEqual([3, '3']);
  buffer.markRead(first.heard.map(({ seq }) => seq));
  const second = await read();
  expect([second.dropped, second.heard.at(-1)?.message.content]).toEqual([0, '102']);
});

test("one caller's whispers do not take every spectator's place", async () => {
  let attempts = 0;
  const endpoint = async () => refuse(503, `Attempt ${++attempts}`);
  const spectators = new Spectators({ isOurs: true, endpoint, tokenFor: () => '' });
  const waiting = new AbortController();
  const follow = (callerId: string, signal = waiting.signal) =>
    spectators.follow(callerId, 'sage', signal, () => {});
  for (let whisper = 0; whisper < 200; whisper++) await follow('greedy');
  await follow('another');
  expect(attempts).toBe(21);
  waiting.abort();
  await follow('greedy', new AbortController().signal);
  expect(attempts).toBe(22);
});
