import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { accept } from '#contracts';
import { createDatabase } from '#harness/servers';
import { aborted, createLogger } from '#kit';
import { MAX_CONNECTIONS } from '#kit/postgres';
import { Store } from './database.ts';

const UNAVAILABLE = { problem: { status: 503, detail: expect.stringContaining('cannot use Postgres') } };

async function openStore() {
  const { url, drop } = await createDatabase();
  const store = new Store(url, createLogger('history', 'silent'));
  onTestFinished(() => store.close().then(drop));
  const db = await store.open();
  const ask = (query: string) => store.answer(async () => accept(await sql.raw(query).execute(db)));
  return { db, ask };
}

test('a connection that breaks under a request is an outage, though Postgres is back at once', async () => {
  const { ask } = await openStore();
  expect(await ask('select pg_terminate_backend(pg_backend_pid())')).toMatchObject(UNAVAILABLE);
  await expect.poll(() => ask('select 1')).toMatchObject({ ok: true });
  await expect(ask('select 1 / 0')).rejects.toThrow('division by zero');
});

test('so is a wait in vain for a connection', async () => {
  const { db, ask } = await openStore();
  const busy = new AbortController();
  onTestFinished(() => busy.abort());
  for (let held = 0; held < MAX_CONNECTIONS; held++) {
    await new Promise((taken, failed) => {
      const hold = () => Promise.all([taken(null), aborted(busy.signal)]);
      db.connection().execute(hold).catch(failed);
    });
  }
  expect(await ask('select 1')).toMatchObject(UNAVAILABLE);
});
