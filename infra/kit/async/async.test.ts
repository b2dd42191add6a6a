import { expect, test, vi } from 'vitest';
import { KeyedQueue, lazily, memoizeFor, pause } from './async.ts';

test('work under one name waits its turn, also behind a failure, and holds up no other name', async () => {
  const turns = new KeyedQueue();
  const done: string[] = [];
  let fail = (_error: Error) => {};
  const gate = new Promise((_, reject) => {
    fail = reject;
  });
  const first = turns.take('a', () => gate);
  const second = turns.take('a', () => done.push('second'));
  await turns.take('b', () => done.push('other'));
  expect([done, turns.lengthOf('a')]).toEqual([['other'], 2]);

  fail(new Error('broken'));
  await expect(first).rejects.toThrow('broken');
  await second;
  expect([done, turns.lengthOf('a')]).toEqual([['other', 'second'], 0]);
});

test('lazy work is shared, and done again only after a failure', async () => {
  const work = vi.fn().mockRejectedValueOnce(new Error('away')).mockResolvedValue('done');
  const open = lazily(work);
  expect(work).not.toHaveBeenCalled();
  await expect(open()).rejects.toThrow('away');
  expect([...(await Promise.all([open(), open()])), await open()]).toEqual(['done', 'done', 'done']);
  expect(work).toHaveBeenCalledTimes(2);
});

test('a memoized read is shared while it runs, however long, and is repeated once its result is old', async () => {
  let reads = 0;
  const read = memoizeFor(20, () => pause(80).then(() => ++reads));
  expect(await Promise.all([read(), pause(40).then(read)])).toEqual([1, 1]);
  await expect.poll(read).toBe(2);
});
