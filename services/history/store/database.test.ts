import { expect, onTestFinished, test } from 'vitest';
import { accept } from '#contracts';
import { aborted, createLogger } from '#kit';
import { MAX_CONNECTIONS } from '#kit/postgres';
import { createDatabase } from '#testing/servers';
import { Store } from './database.ts';

test('a request that finds every connection busy is told so, and is no failure of the service', async () => {
  const { url, drop } = await createDatabase();
  const store = new Store(url, createLogger('history', 'silent'));
  const busy = new AbortController();
  onTestFinished(async () => {
    busy.abort();
    await store.close();
    await drop();
  });
  const db = await store.open();
  for (let held = 0; held < MAX_CONNECTIONS; held++) {
    await new Promise((taken, failed) => {
      const hold = () => Promise.all([taken(null), aborted(busy.signal)]);
      db.connection().execute(hold).catch(failed);
    });
  }
  const answer = await store.answer(async () => accept(await db.selectFrom('matches').selectAll().execute()));
  expect(answer).toMatchObject({ problem: { status: 503, detail: expect.stringContaining('too busy') } });
});
