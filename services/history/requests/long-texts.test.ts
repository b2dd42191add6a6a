import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  chunksOf,
  joinChunks,
  LONG_TEXT_LOG,
  MATCH_LOG,
  MAX_REPLY_BYTES,
  type MatchDetail,
} from '#contracts';
import { Arena } from '#harness/arena';
import { attemptOf } from '../../../contracts/testing/fixtures.ts';
import { gateway } from '../../gateway/app.ts';
import { history } from '../app.ts';
import { purgeLogs } from '../store/retention.ts';
import { startHarness } from '../testing/harness.ts';
import { game, lastOf } from '../testing/records.ts';

/** Quotes, a NUL and characters of every width, so that some are parted at the end of a chunk. */
const UNIT = '"\0é四😀\\';
const REASONING = UNIT.repeat(MAX_REPLY_BYTES / Buffer.byteLength(UNIT) - 1);

test('chunks fit a message and join in any order, but not with one missing', () => {
  const text = fc
    .tuple(fc.string({ unit: 'binary', minLength: 1 }), fc.nat(60_000))
    .map(([unit, count]) => unit.repeat(count));
  fc.assert(
    fc.property(text, text, (reply, reasoning) => {
      const sent = chunksOf({ ...attemptOf(), reply, reasoning }).map((chunk) =>
        Buffer.from(JSON.stringify(chunk)),
      );
      expect(Math.max(...sent.map(({ length }) => length))).toBeLessThan(1e6);
      const chunks = sent.map((bytes) => JSON.parse(String(bytes)));
      const joined = joinChunks([...chunks.toReversed(), chunks[0]]);
      expect(joined?.reply === reply && joined.reasoning === reasoning).toBe(true);
      expect(joinChunks(chunks.slice(1))).toBeNull();
    }),
    { seed: 4, numRuns: 20 },
  );
});

test('a long text is served whole from the log, and from history once the log is purged', async () => {
  const { bus, db, append, run, serve } = await startHarness();
  const id = randomUUID();
  const events = game('ada', 'bob', [3], {
    attempt: { id, reasoning: 'Its start', abridged: ['reasoning'] },
  });
  await append(LONG_TEXT_LOG, chunksOf({ ...attemptOf(), id, reply: '3', reasoning: REASONING }));
  await append(MATCH_LOG, events);
  await run(history);
  const arena = new Arena(await serve(gateway));
  await vi.waitUntil(async () => (await arena.get('/api/history')).ok, 30_000);
  const served = async (query = '') => {
    const { turns } = await arena.json<MatchDetail>(`/api/history/${lastOf(events).subject}${query}`);
    const { reasoning, abridged } = turns[0]!.attempts[0]!;
    return { isWhole: reasoning === REASONING, abridged };
  };
  const WHOLE = { isWhole: true, abridged: undefined };

  const inLog = async () => (await bus.link.manager.streams.info(LONG_TEXT_LOG.stream)).state;
  const { messages } = await inLog();
  await expect.poll(() => db.selectFrom('text_chunks').select('index').execute()).toHaveLength(messages);
  const tail = await db.deleteFrom('text_chunks').where('index', '>', 2).returningAll().execute();
  expect(await served()).toEqual(WHOLE);
  await db.insertInto('text_chunks').values(tail).execute();

  await expect
    .poll(() => purgeLogs(bus, db, new Date(Date.now() + 60_000)).then(inLog))
    .toMatchObject({ messages: 0 });
  expect([await served(), await served(`?long_texts=${id}`)]).toEqual([WHOLE, WHOLE]);
  for (const query of ['?long_texts=none', `?long_texts=${randomUUID()}`])
    expect(await served(query)).toEqual({ isWhole: false, abridged: ['reasoning'] });
  const row = await arena.json<{ reasoning: string }>('/api/export?rows=turns&format=jsonl');
  expect(row.reasoning === REASONING).toBe(true);
});
