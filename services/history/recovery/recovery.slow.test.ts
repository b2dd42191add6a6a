import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import {
  chunksOf,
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
import { Store } from '../store/database.ts';
import { purgeLogs } from '../store/retention.ts';
import type { Database } from '../store/tables.ts';
import { game, graded, lastOf, tournamentEvent, unusedCall } from '../testing/records.ts';
import { type Rig, silent, startRig } from '../testing/rig.ts';
import { lostPostgres } from './lost-postgres.ts';

const TABLES = [
  'matches',
  'match_events',
  'gradings',
  'tournaments',
  'unused_calls',
  'text_chunks',
  'tallies',
];
const LOGS = [MATCH_LOG, RESULT_LOG, TOURNAMENT_LOG, UNUSED_CALL_LOG, LONG_TEXT_LOG, VOID_LOG];
const TOMORROW = new Date(Date.now() + 86_400_000);

const idOf = (events: MatchEvent[]) => lastOf(events).data.match_id;
const lossesOf = ({ bus }: Rig) => new Bucket(bus, STORE_LOSSES_BUCKET).values();

function rowCounts(db: Database) {
  const count = async (table: string) => (await sql`select from ${sql.table(table)}`.execute(db)).rows.length;
  return Promise.all(TABLES.map(count));
}

/** Runs history until it has stored all that the logs hold. */
async function record(rig: Rig, DATABASE_URL = rig.databaseUrl, replicas = 1): Promise<void> {
  const running = await Promise.all(
    Array.from({ length: replicas }, () => rig.run(history, { DATABASE_URL })),
  );
  for (const replica of running) await expect.poll(() => replica.check()).toBeNull();
  for (const spec of LOGS) await new LogConsumer<unknown>(rig.bus, spec, 'history').catchUp(30_000);
  await Promise.all(running.map((replica) => replica.stop()));
}

async function otherDatabase(): Promise<{ url: string; db: Database }> {
  const { url, drop } = await createDatabase();
  const store = new Store(url, silent);
  onTestFinished(() => store.close().then(drop));
  return { url, db: await store.open() };
}

async function filledRig(): Promise<Rig> {
  const rig = await startRig();
  const won = game('ada', 'bob', X_WINS);
  await rig.append(MATCH_LOG, won);
  await rig.append(TOURNAMENT_LOG, [tournamentEvent(randomUUID(), 0)]);
  await rig.append(UNUSED_CALL_LOG, [unusedCall(won, {})]);
  await rig.append(LONG_TEXT_LOG, chunksOf(attemptOf({ reply: 'x'.repeat(300_000) })));
  await record(rig);
  await rig.append(RESULT_LOG, [graded(won)]);
  await record(rig);
  expect(await rowCounts(rig.db)).not.toContain(0);
  return rig;
}

test('two replicas rebuild an empty Postgres, with what came meanwhile, and report it once', async () => {
  const rig = await filledRig();
  expect(await lossesOf(rig)).toEqual([]);
  const before = await rowCounts(rig.db);
  const running = game('ada', 'bob', [3]);
  await rig.append(MATCH_LOG, running);
  const { url, db } = await otherDatabase();
  await record(rig, url, 2);
  const [matches = 0, events = 0, ...rest] = before;
  expect(await rowCounts(db)).toEqual([matches + 1, events + running.length, ...rest]);
  const losses = await lossesOf(rig);
  expect(losses).toMatchObject([{ store: 'postgres', is_recovered: true }]);
  await record(rig, url);
  expect(await lossesOf(rig)).toEqual(losses);
});

test('a Postgres that lacks only a void gets it again', async () => {
  const rig = await filledRig();
  const { id } = await rig.db.selectFrom('matches').select('id').executeTakeFirstOrThrow();
  const running = await rig.run(history);
  await expect
    .poll(() => ask(rig.bus, SET_VOID, { kind: 'match', id, voided: true }))
    .toMatchObject({ ok: true });
  await running.stop();
  await record(rig);
  await rig.db.deleteFrom('voids').execute();
  await record(rig);
  expect(await rig.db.selectFrom('voids').select(['id', 'voided']).execute()).toEqual([{ id, voided: true }]);
});

test('a recovery that was cut off after it had removed the signs of the loss is finished by the next start', async () => {
  const rig = await filledRig();
  const { url, db } = await otherDatabase();
  const check = lostPostgres({ bus: rig.bus, db });
  const recover = () => check.recover().then(() => Promise.reject(new Error('Killed')));
  await expect(checkStore(rig.bus, { ...check, recover })).rejects.toThrow('Killed');
  expect(await check.detect(null)).toBeNull();
  const [interrupted] = await lossesOf(rig);
  await record(rig, url);
  expect(await rowCounts(db)).toEqual(await rowCounts(rig.db));
  expect(await lossesOf(rig)).toEqual([{ ...interrupted, is_recovered: true }]);
});

test('junk and retention raise no alarm, but a Postgres that lacks what was purged does', async () => {
  const rig = await startRig();
  const older = await otherDatabase();
  const match = game('ada', 'bob', X_WINS);
  await rig.append(MATCH_LOG, match.slice(0, 3));
  await record(rig, older.url);
  await rig.append(MATCH_LOG, match.slice(3));
  await rig.bus.link.jetstream.publish(`${MATCH_LOG.prefix}.${randomUUID()}`, 'junk');
  await record(rig);
  const losses = new Bucket(rig.bus, STORE_LOSSES_BUCKET);
  await losses.purge('history.postgres');

  await record(rig);
  await purgeLogs(rig.bus, rig.db, TOMORROW);
  expect(await new EventLog(rig.bus, MATCH_LOG).last(idOf(match))).toBeNull();
  await record(rig);
  expect(await lossesOf(rig)).toEqual([]);

  await record(rig, older.url);
  const reported = await lossesOf(rig);
  expect(reported).toMatchObject([{ message: expect.stringContaining('NATS holds no match, so') }]);
  expect(await older.db.selectFrom('matches').select('status').execute()).toEqual([{ status: 'cancelled' }]);
  await record(rig, older.url);
  expect(await lossesOf(rig)).toEqual(reported);
});

test('an older log that has played on differently does not change a stored result, and is ended', async () => {
  const [rig, older] = [await startRig(), await startRig()];
  const won = game('ada', 'bob', X_WINS);
  await rig.append(MATCH_LOG, won);
  await record(rig);
  const stored = () => rig.db.selectFrom('matches').selectAll().execute();
  const [before, counts] = [await stored(), await rowCounts(rig.db)];

  const setup = { match_id: idOf(won) };
  await older.append(
    MATCH_LOG,
    game('ada', 'bob', [0, 1, 2, 3, 4, 5, 6, 0, 1, 2, 3], { setup, time: TOMORROW.toISOString() }),
  );
  await record(older, rig.databaseUrl);
  expect([await stored(), await rowCounts(rig.db)]).toEqual([before, counts]);
  expect((await new EventLog(older.bus, MATCH_LOG).last(idOf(won)))?.event).toEqual(lastOf(won));
  expect(await new EventLog(older.bus, RESULT_LOG).last(idOf(won))).not.toBeNull();
  const losses = await lossesOf(older);
  expect(losses).toMatchObject([{ store: 'nats', is_recovered: true }]);
  await record(older, rig.databaseUrl);
  expect(await lossesOf(older)).toEqual(losses);
});
