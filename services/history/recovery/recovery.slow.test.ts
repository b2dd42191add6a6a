import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import {
  ANSWER_LOG,
  chunksOf,
  EXAM_LOG,
  LONG_TEXT_LOG,
  MATCH_LOG,
  type MatchEvent,
  RESULT_LOG,
  SET_VOID,
  STORE_LOSSES_BUCKET,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
  VOID_LOG,
} from '#contracts';
import { createDatabase } from '#harness/servers';
import { ask, Bucket, checkStore, EventLog, LogConsumer } from '#kit';
import { attemptOf, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { history } from '../app.ts';
import { readExam } from '../requests/exams.ts';
import { Store } from '../store/database.ts';
import { purgeLogs } from '../store/retention.ts';
import type { Database } from '../store/tables.ts';
import { examEvent, failed, scored } from '../testing/exams.ts';
import { type Harness, silent, startHarness } from '../testing/harness.ts';
import { game, graded, lastOf, tournamentEvent, unusedCall } from '../testing/records.ts';
import { lostPostgres } from './lost-postgres.ts';

const TABLES = [
  'matches',
  'match_events',
  'gradings',
  'tournaments',
  'unused_calls',
  'text_chunks',
  'tallies',
  'exams',
  'exam_answers',
  'exam_unscored_calls',
  'exam_tallies',
];
const LOGS = [
  MATCH_LOG,
  RESULT_LOG,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
  LONG_TEXT_LOG,
  VOID_LOG,
  EXAM_LOG,
  ANSWER_LOG,
];
const TOMORROW = new Date(Date.now() + 86_400_000);

const idOf = (events: MatchEvent[]) => lastOf(events).data.match_id;
const lossesOf = ({ bus }: Harness) => new Bucket(bus, STORE_LOSSES_BUCKET).values();

function rowCounts(db: Database) {
  const count = async (table: string) => (await sql`select from ${sql.table(table)}`.execute(db)).rows.length;
  return Promise.all(TABLES.map(count));
}

/** Runs history until it has stored all that the logs hold. */
async function record(harness: Harness, DATABASE_URL = harness.databaseUrl, replicas = 1): Promise<void> {
  const running = await Promise.all(
    Array.from({ length: replicas }, () => harness.run(history, { DATABASE_URL })),
  );
  for (const replica of running) await expect.poll(() => replica.check()).toBeNull();
  for (const spec of LOGS) await new LogConsumer<unknown>(harness.bus, spec, 'history').catchUp(30_000);
  await Promise.all(running.map((replica) => replica.stop()));
}

async function otherDatabase(): Promise<{ url: string; db: Database }> {
  const { url, drop } = await createDatabase();
  const store = new Store(url, silent);
  onTestFinished(() => store.close().then(drop));
  return { url, db: await store.open() };
}

async function filledRig(): Promise<Harness> {
  const harness = await startHarness();
  const won = game('ada', 'bob', X_WINS);
  await harness.append(MATCH_LOG, won);
  await harness.append(TOURNAMENT_LOG, [tournamentEvent(randomUUID(), 0)]);
  const exam = randomUUID();
  await harness.append(EXAM_LOG, [examEvent(exam, 0)]);
  await harness.appendAnswers([failed(exam, 'ada'), scored(exam, 'ada', 0)]);
  await harness.append(UNUSED_CALL_LOG, [unusedCall(won, {})]);
  await harness.append(LONG_TEXT_LOG, chunksOf(attemptOf({ reply: 'x'.repeat(300_000) })));
  await record(harness);
  await harness.append(RESULT_LOG, [graded(won)]);
  await record(harness);
  expect(await rowCounts(harness.db)).not.toContain(0);
  return harness;
}

test('two replicas rebuild an empty Postgres, with what came meanwhile, and report it once', async () => {
  const harness = await filledRig();
  expect(await lossesOf(harness)).toEqual([]);
  const before = await rowCounts(harness.db);
  const running = game('ada', 'bob', [3]);
  await harness.append(MATCH_LOG, running);
  const { url, db } = await otherDatabase();
  await record(harness, url, 2);
  const [matches = 0, events = 0, ...rest] = before;
  expect(await rowCounts(db)).toEqual([matches + 1, events + running.length, ...rest]);
  const losses = await lossesOf(harness);
  expect(losses).toMatchObject([{ store: 'postgres', is_recovered: true }]);
  await record(harness, url);
  expect(await lossesOf(harness)).toEqual(losses);
});

test('a Postgres that lacks only a void gets it again', async () => {
  const harness = await filledRig();
  const { id } = await harness.db.selectFrom('matches').select('id').executeTakeFirstOrThrow();
  const running = await harness.run(history);
  await expect
    .poll(() => ask(harness.bus, SET_VOID, { kind: 'match', id, voided: true }))
    .toMatchObject({ ok: true });
  await running.stop();
  await record(harness);
  await harness.db.deleteFrom('voids').execute();
  await record(harness);
  expect(await harness.db.selectFrom('voids').select(['id', 'voided']).execute()).toEqual([
    { id, voided: true },
  ]);
});

test('a recovery that was cut off after it had removed the signs of the loss is finished by the next start', async () => {
  const harness = await filledRig();
  const { url, db } = await otherDatabase();
  const check = lostPostgres({ bus: harness.bus, db });
  const recover = () => check.recover().then(() => Promise.reject(new Error('Killed')));
  await expect(checkStore(harness.bus, { ...check, recover })).rejects.toThrow('Killed');
  expect(await check.detect(null)).toBeNull();
  const [interrupted] = await lossesOf(harness);
  await record(harness, url);
  expect(await rowCounts(db)).toEqual(await rowCounts(harness.db));
  expect(await lossesOf(harness)).toEqual([{ ...interrupted, is_recovered: true }]);
});

test('junk and retention raise no alarm, but a Postgres that lacks what was purged does', async () => {
  const harness = await startHarness();
  const older = await otherDatabase();
  const match = game('ada', 'bob', X_WINS);
  await harness.append(MATCH_LOG, match.slice(0, 3));
  await record(harness, older.url);
  await harness.append(MATCH_LOG, match.slice(3));
  await harness.bus.link.jetstream.publish(`${MATCH_LOG.prefix}.${randomUUID()}`, 'junk');
  await record(harness);
  const losses = new Bucket(harness.bus, STORE_LOSSES_BUCKET);
  await losses.purge('history.postgres');

  await record(harness);
  await purgeLogs(harness.bus, harness.db, TOMORROW);
  expect(await new EventLog(harness.bus, MATCH_LOG).last(idOf(match))).toBeNull();
  await record(harness);
  expect(await lossesOf(harness)).toEqual([]);

  await record(harness, older.url);
  const reported = await lossesOf(harness);
  expect(reported).toMatchObject([{ message: expect.stringContaining('NATS holds no match, so') }]);
  expect(await older.db.selectFrom('matches').select('status').execute()).toEqual([{ status: 'cancelled' }]);
  await record(harness, older.url);
  expect(await lossesOf(harness)).toEqual(reported);
});

test('an older log that has played on differently does not change a stored result, and is ended', async () => {
  const [harness, older] = [await startHarness(), await startHarness()];
  const won = game('ada', 'bob', X_WINS);
  await harness.append(MATCH_LOG, won);
  await record(harness);
  const stored = () => harness.db.selectFrom('matches').selectAll().execute();
  const [before, counts] = [await stored(), await rowCounts(harness.db)];

  const setup = { match_id: idOf(won) };
  await older.append(
    MATCH_LOG,
    game('ada', 'bob', [0, 1, 2, 3, 4, 5, 6, 0, 1, 2, 3], { setup, time: TOMORROW.toISOString() }),
  );
  await record(older, harness.databaseUrl);
  expect([await stored(), await rowCounts(harness.db)]).toEqual([before, counts]);
  expect((await new EventLog(older.bus, MATCH_LOG).last(idOf(won)))?.event).toEqual(lastOf(won));
  expect(await new EventLog(older.bus, RESULT_LOG).last(idOf(won))).not.toBeNull();
  const losses = await lossesOf(older);
  expect(losses).toMatchObject([{ store: 'nats', is_recovered: true }]);
  await record(older, harness.databaseUrl);
  expect(await lossesOf(older)).toEqual(losses);
});

test('an empty NATS is reported once, also when no match has ever been played', async () => {
  const [lost, empty] = [await startHarness(), await startHarness()];
  await record(lost);
  expect(await lossesOf(lost)).toEqual([]);
  await record(empty, lost.databaseUrl);
  const losses = await lossesOf(empty);
  expect(losses).toMatchObject([{ store: 'nats', message: expect.stringContaining('keys') }]);
  await record(empty, lost.databaseUrl);
  expect(await lossesOf(empty)).toEqual(losses);
});

test("a Postgres that lacks only an exam's last answer gets it again, and counts no answer twice", async () => {
  const [harness, older] = [await startHarness(), await otherDatabase()];
  const id = randomUUID();
  await harness.append(EXAM_LOG, [examEvent(id, 0)]);
  await harness.appendAnswers([scored(id, 'ada', 0)]);
  await record(harness, older.url);
  await harness.appendAnswers([scored(id, 'ada', 1)]);
  await record(harness);
  await record(harness, older.url);
  expect(await readExam(older.db, harness.bus, id)).toMatchObject({
    value: { status: 'running', answered: 2 },
  });
});

test.each(['empty', 'older'])(
  'an exam that an %s NATS cannot continue is cancelled, and keeps its answers',
  async (kind) => {
    const [lost, other] = [await startHarness(), await startHarness()];
    const id = randomUUID();
    await lost.append(EXAM_LOG, [
      examEvent(id, 0),
      examEvent(id, 1, { running: [{ entrant: 0, number: 1, try: 0 }] }),
    ]);
    await lost.appendAnswers([scored(id, 'ada', 0)]);
    await record(lost);
    if (kind === 'older') await other.append(EXAM_LOG, [examEvent(id, 0)]);
    await record(other, lost.databaseUrl);
    expect(await readExam(lost.db, other.bus, id)).toMatchObject({
      value: { status: 'cancelled', reason: 'NATS lost its events.', answered: 1 },
    });
    const logged = await new EventLog(other.bus, EXAM_LOG).last(id);
    expect(logged?.event.type).toBe(kind === 'older' ? 'agora.exam.cancelled' : undefined);
    const losses = await lossesOf(other);
    expect(losses).toMatchObject([{ store: 'nats', message: expect.stringContaining('exams: 1') }]);
    await record(other, lost.databaseUrl);
    expect(await lossesOf(other)).toEqual(losses);
  },
);
