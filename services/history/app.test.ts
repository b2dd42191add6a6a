import getPort from 'get-port';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { LIST_MATCHES, MATCH_LOG, type MatchEvent, RESULT_LOG, summaryOf } from '#contracts';
import { ask, type Bus, createLogger, EventLog, LogConsumer, type Service, startService } from '#kit';
import { Arena } from '#testing/arena';
import { connectBus } from '#testing/bus';
import { createDatabase, startNats, type TestDatabase, type TestNats } from '#testing/servers';
import { playOut, X_WINS } from '../../contracts/testing/fixtures.ts';
import { gateway } from '../gateway/app.ts';
import { history } from './app.ts';
import { Store } from './database.ts';
import { recordEvents } from './record-events.ts';
import { purgeLogs } from './retention.ts';

const silent = createLogger('test', 'silent');
const TOMORROW = new Date(Date.now() + 86_400_000);

let nats: TestNats;
let database: TestDatabase;
let bus: Bus;
let store: Store;

beforeEach(async () => {
  [nats, database] = await Promise.all([startNats(), createDatabase()]);
  bus = await connectBus(nats.serviceUrl);
  store = new Store(database.url, silent);
});

afterEach(async () => {
  await Promise.all([bus?.close(), store?.close()]);
  await Promise.all([nats?.stop(), database?.drop()]);
});

async function run(service: Service<never>, env: Record<string, string> = {}) {
  const running = await startService(service, {
    NATS_URL: nats.serviceUrl,
    DATABASE_URL: database.url,
    AGORA_LOG_LEVEL: 'silent',
    ...env,
  });
  onTestFinished(() => running.stop());
  return running;
}

async function append(events: MatchEvent[]) {
  const log = new EventLog(bus, MATCH_LOG);
  for (const event of events)
    await log.append(event.subject, event, (await log.last(event.subject))?.seq ?? 0);
  return events[0]!.subject;
}

const countIn = async (stream: string) => (await bus.link.manager.streams.info(stream)).state.messages;
const storedUpTo = (seq: number) =>
  expect.poll(() => new LogConsumer(bus, MATCH_LOG, 'history').acknowledgedSeq()).toBe(seq);

test('events that come twice and backwards give one match, announced once it is whole', async () => {
  const events = playOut(X_WINS);
  const db = await store.open();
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
    { summary: summaryOf(events.at(-1)!) },
  ]);
  expect((await results.last(events[0]!.subject))?.event.data).toEqual(summaryOf(events.at(-1)!));
  expect(await countIn('RESULTS')).toBe(1);
});

test('two replicas migrate together, and page through matches that began in the same instant', async () => {
  const ids = await Promise.all(Array.from({ length: 7 }, () => append(playOut(X_WINS))));
  await Promise.all([run(history), run(history)]);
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

test("a later release's event is left in the log for a replica that can read it", async () => {
  const [started] = playOut([]);
  await append([{ ...started!, type: 'agora.match.paused' } as unknown as MatchEvent]);
  await append(playOut(X_WINS));
  await run(history);
  await expect.poll(() => countIn('RESULTS')).toBe(1);
  await purgeLogs(bus, await store.open(), TOMORROW);
  expect(await countIn('MATCHES')).toBe(10);
});

test('without Postgres it answers 503, and what it missed is stored later', async () => {
  await append(playOut(X_WINS));
  const cutOff = await run(history, { DATABASE_URL: `${database.url}_absent` });
  await expect.poll(cutOff.check).toContain('cannot use Postgres');
  expect(await ask(bus, LIST_MATCHES, { limit: 1 })).toMatchObject({
    problem: { status: 503, detail: expect.stringContaining('Postgres') },
  });
  await cutOff.stop();
  await run(history);
  await expect.poll(() => countIn('RESULTS')).toBe(1);
});

test('only what is old, stored and before every unfinished match is purged, and it still replays', async () => {
  const [straddling, unfinished] = [playOut(X_WINS), playOut([3])];
  const ids = [await append(playOut(X_WINS)), await append(straddling.slice(0, 4))];
  await append(unfinished);
  await append(straddling.slice(4));
  const port = await getPort({ host: '127.0.0.1' });
  await run(gateway, { AGORA_PORT: String(port) });
  const recorder = await run(history);
  await storedUpTo(20);
  const arena = new Arena(`http://127.0.0.1:${port}`);
  const views = () =>
    Promise.all(ids.flatMap((id) => [arena.watch(id), arena.detail(id), arena.json(`/api/game/${id}`)]));
  const before = await views();
  const db = await store.open();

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
