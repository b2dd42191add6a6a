import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { LIST_MATCHES, LIST_TOURNAMENTS, MATCH_LOG, READ_TOURNAMENT, TOURNAMENT_LOG } from '#contracts';
import { ask, LogConsumer } from '#kit';
import { X_WINS } from '../../../contracts/testing/fixtures.ts';
import { history } from '../app.ts';
import { startHarness } from '../testing/harness.ts';
import { game, lastOf, tournamentEvent } from '../testing/records.ts';
import { purgeLogs } from './retention.ts';

const TOMORROW = new Date(Date.now() + 86_400_000);

test("each tournament's latest state is kept, whatever the order, and they are listed in pages", async () => {
  const { bus, run, append } = await startHarness();
  const [older, newer] = [randomUUID(), randomUUID()];
  const latest = tournamentEvent(older, 2, { status: 'paused' });
  await append(TOURNAMENT_LOG, [latest]);
  await run(history);
  await expect
    .poll(() => ask(bus, READ_TOURNAMENT, { tournament_id: older }))
    .toMatchObject({ value: latest.data });
  await append(TOURNAMENT_LOG, [
    tournamentEvent(older, 1),
    tournamentEvent(newer, 0, { started_at: '2026-02-01T00:00:00.000Z' }),
  ]);
  const own = game('ada', 'bob', X_WINS, { setup: { tournament_id: older } });
  await append(MATCH_LOG, [...own, ...game('ada', 'bob', [])]);

  const first = await ask(bus, LIST_TOURNAMENTS, { limit: 1 });
  expect(first).toMatchObject({ value: { tournaments: [{ id: newer }] } });
  const cursor = (first.ok && first.value.next_cursor) || undefined;
  expect(await ask(bus, LIST_TOURNAMENTS, { limit: 1, cursor })).toMatchObject({
    value: { tournaments: [{ id: older, status: 'paused' }], next_cursor: null },
  });
  expect(await ask(bus, READ_TOURNAMENT, { tournament_id: randomUUID() })).toEqual({ ok: true, value: null });
  await expect
    .poll(() => ask(bus, LIST_MATCHES, { limit: 5, tournament: [older] }))
    .toMatchObject({ value: { matches: [{ id: lastOf(own).subject }] } });
});

test("retention spares an unsettled tournament's latest event, and the matches that it has yet to score", async () => {
  const { bus, db, run, append } = await startHarness();
  const id = randomUUID();
  const [scored, unscored] = [game('ada', 'bob', X_WINS), game('bob', 'ada', X_WINS)];
  const running = [{ match_id: lastOf(unscored).subject, pairing: 0, game: 1, replays: 0 }];
  const left = async () => {
    await purgeLogs(bus, db, TOMORROW);
    const infos = await Promise.all(
      ['MATCHES', 'TOURNAMENTS'].map((name) => bus.link.manager.streams.info(name)),
    );
    return infos.map(({ state }) => state.messages);
  };
  const recordUpTo = async (seq: number) => {
    const recorder = await run(history);
    await expect.poll(() => new LogConsumer(bus, TOURNAMENT_LOG, 'history').acknowledgedSeq()).toBe(seq);
    await expect.poll(() => new LogConsumer(bus, MATCH_LOG, 'history').acknowledgedSeq()).toBe(18);
    await recorder.stop();
  };
  await append(MATCH_LOG, [...scored, ...unscored]);
  await recordUpTo(0);

  await append(TOURNAMENT_LOG, [
    tournamentEvent(id, 0),
    tournamentEvent(id, 1, { status: 'cancelled', running }),
  ]);
  expect(await left()).toEqual([18, 2]);
  await recordUpTo(2);
  expect(await left()).toEqual([9, 1]);
  await append(TOURNAMENT_LOG, [tournamentEvent(id, 2, { status: 'cancelled' })]);
  await recordUpTo(3);
  expect(await left()).toEqual([0, 0]);
});
