import { beforeEach, expect, test } from 'vitest';
import { LIST_MATCHES, MATCH_LOG, type MatchEvent, RESULT_LOG, summaryOf } from '#contracts';
import { Arena } from '#harness/arena';
import { ask, type Bus, DeadLetterQueue, EventLog, LogConsumer } from '#kit';
import { playOut, X_WINS } from '../../contracts/testing/fixtures.ts';
import { gateway } from '../gateway/app.ts';
import { history } from './app.ts';
import { recordEvents } from './store/record-events.ts';
import { purgeLogs } from './store/retention.ts';
import { type Harness, silent, startHarness } from './testing/harness.ts';

const TOMORROW = new Date(Date.now() + 86_400_000);

let harness: Harness;
let bus: Bus;

beforeEach(async () => {
  harness = await startHarness();
  bus = harness.bus;
});

async function append(events: MatchEvent[]) {
  await harness.append(MATCH_LOG, events);
  return events[0]!.subject;
}

const countIn = async (stream: string) => (await bus.link.manager.streams.info(stream)).state.messages;
const storedUpTo = (seq: number) =>
  expect.poll(() => new LogConsumer(bus, MATCH_LOG, 'history').acknowledgedSeq()).toBe(seq);

test('events that come twice and backwards give one match, announced once it is whole', async () => {
  const events = playOut(X_WINS);
  const { db } = harness;
  const results = new EventLog(bus, RESULT_LOG);
  const deliver = (event: MatchEvent) =>
    recordEvents(
      db,
      results,
      [{ event, seq: event.data.index + 1, redelivered: false, receipt: '', ack() {}, redeliverIn() {} }],
      silent,
    );

  for (const event of events.slice(1).toReversed()) await deliver(event);
  expect(await countIn('RESULTS')).toBe(0);
  for (const event of events) await deliver(event);

  expect(await db.selectFrom('matches').select('summary').execute()).toEqual([
    { summary: { ...summaryOf(events.at(-1)!), own_table_only: false } },
  ]);
  expect((await results.last(events[0]!.subject))?.event.data).toEqual({
    ...summaryOf(events.at(-1)!),
    own_table_only: false,
  });
  expect(await countIn('RESULTS')).toBe(1);
});

test('two replicas migrate together, and page through matches that began in the same instant', async () => {
  const ids = await Promise.all(Array.from({ length: 7 }, () => append(playOut(X_WINS))));
  await Promise.all([harness.run(history), harness.run(history)]);
  await expect.poll(() => countIn('RESULTS')).toBe(7);
  const listed: string[] = [];
  for (let cursor: string | undefined | null; cursor !== null; ) {
    const page = await ask(bus, LIST_MATCHES, { limit: 3, cursor });
    if (!page.ok) throw new Error(page.problem.detail);
    listed.push(...page.value.matches.map((match) => match.id));
    cursor = page.value.next_cursor;
  }
  expect(listed).toEqual(ids.sort().reverse());
});

test('an event of an unknown type becomes a dead letter, and holds up nothing', async () => {
  const [started] = playOut([]);
  await append([{ ...started!, type: 'agora.match.paused' } as unknown as MatchEvent]);
  await append(playOut(X_WINS));
  await harness.run(history);
  await expect.poll(() => countIn('RESULTS')).toBe(1);
  await storedUpTo(10);
  expect(await new DeadLetterQueue(bus).list()).toMatchObject([{ seq: 1, reason: 'unreadable' }]);
});

test('without Postgres it answers 503, and what it missed is stored later', async () => {
  await append(playOut(X_WINS));
  const cutOff = await harness.run(history, { DATABASE_URL: `${harness.databaseUrl}_absent` });
  await expect.poll(cutOff.check).toContain('cannot use Postgres');
  expect(await ask(bus, LIST_MATCHES, { limit: 1 })).toMatchObject({
    problem: { status: 503, detail: expect.stringContaining('Postgres') },
  });
  await cutOff.stop();
  await harness.run(history);
  await expect.poll(() => countIn('RESULTS')).toBe(1);
});

test('only what is old, stored and before every unfinished match is purged, and it still replays', async () => {
  const [straddling, unfinished] = [playOut(X_WINS), playOut([3])];
  const ids = [await append(playOut(X_WINS)), await append(straddling.slice(0, 4))];
  await append(unfinished);
  await append(straddling.slice(4));
  const arena = new Arena(await harness.serve(gateway));
  const recorder = await harness.run(history);
  await storedUpTo(20);
  const views = () =>
    Promise.all(ids.flatMap((id) => [arena.watch(id), arena.detail(id), arena.json(`/api/game/${id}`)]));
  const before = await views();
  const { db } = harness;

  expect(await purgeLogs(bus, db, new Date(0))).toBe(0);
  await purgeLogs(bus, db, TOMORROW);
  expect((await bus.link.manager.streams.info('MATCHES')).state.first_seq).toBe(9 + 4 + 1);
  expect(await views()).toEqual(before);

  await recorder.stop();
  await db.updateTable('matches').set({ status: 'cancelled' }).execute();
  await append(playOut(X_WINS));
  await purgeLogs(bus, db, TOMORROW);
  expect(await countIn('MATCHES')).toBe(9);
  // No analyst has run, so the results are still owed to it.
  expect(await countIn('RESULTS')).toBe(2);
});
