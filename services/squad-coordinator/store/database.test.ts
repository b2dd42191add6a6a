import { MongoServerError } from 'mongodb';
import { expect, onTestFinished, test } from 'vitest';
import { accept } from '#contracts';
import { createMongoDatabase } from '#harness/servers';
import { wireTo } from '#harness/wire';
import { Store } from './database.ts';
import { isTransient } from './transient-errors.ts';

const AT_ONCE = 4;

/** Opens as many connections as there will be writes. */
async function openStore() {
  const { url, proxy } = await wireTo(await createMongoDatabase());
  const store = new Store(`${url}&minPoolSize=${AT_ONCE}`);
  onTestFinished(() => store.close());
  const connections = { open: new Set<unknown>(), inUse: 0 };
  store.client.on('connectionReady', ({ connectionId }) => connections.open.add(connectionId));
  store.client.on('connectionClosed', ({ connectionId }) => connections.open.delete(connectionId));
  store.client.on('connectionCheckedOut', () => connections.inUse++);
  store.client.on('connectionCheckedIn', () => connections.inUse--);
  await expect.poll(() => store.check()).toBeNull();
  await expect.poll(() => connections.open.size).toBeGreaterThanOrEqual(AT_ONCE);
  return { proxy, store, connections, notes: store.client.db().collection<{ _id: string }>('notes') };
}

test.each(['in a transaction', 'alone'])(
  'bulk writes that one cut breaks %s are an outage, though MongoDB is back at once',
  async (how) => {
    const { proxy, store, connections, notes } = await openStore();
    await notes.insertOne({ _id: 'first' });
    const write = (_id: string) =>
      store.client.withSession(async (session) => {
        const insert = () => notes.insertMany([{ _id }], { session });
        return accept(await (how === 'alone' ? insert() : session.withTransaction(insert)));
      });

    const endStall = proxy.impair({ kind: 'stall', latencyMs: 0 });
    const answers = Array.from({ length: AT_ONCE }, (_, number) => store.answer(() => write(`${number}`)));
    await expect.poll(() => connections.inUse).toBe(AT_ONCE);
    const endCut = proxy.impair({ kind: 'cut', latencyMs: 0 });
    endCut();
    endStall();

    // The MongoDB driver retries some of the writes by itself.
    for (const answer of await Promise.all(answers))
      expect(answer.ok || answer.problem.status).toBeOneOf([true, 503]);
  },
);

test.each([
  new MongoServerError({ message: 'interrupted at shutdown', code: 11_600 }),
  Object.assign(new Error('write ECONNRESET'), { code: 'ECONNRESET' }),
  Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' }),
])('so is "$message"', async (error) => {
  const { store } = await openStore();
  expect(await store.answer(() => Promise.reject(error))).toMatchObject({
    problem: { status: 503, detail: expect.stringContaining('cannot use MongoDB') },
  });
});

test('a write that MongoDB will always refuse is no outage', async () => {
  const { notes } = await openStore();
  const error = await notes.insertMany([{ _id: 'same' }, { _id: 'same' }]).catch((error) => error);
  expect([error.message, isTransient(error)]).toEqual([expect.stringContaining('duplicate key'), false]);
});
