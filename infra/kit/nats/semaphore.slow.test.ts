import { expect, test } from 'vitest';
import { SEMAPHORES_BUCKET } from '#contracts';
import { setUpNats } from '#harness/bus';
import { acquirePermit, Bucket } from '#kit';

const nats = setUpNats();

const lengthOf = async (name: string) =>
  (await new Bucket(nats.bus, SEMAPHORES_BUCKET).entries(`${name}.`)).length;

function join(name: string, capacity: number) {
  const done = new AbortController();
  const line = { name, capacity: () => capacity };
  return {
    turn: acquirePermit(nats.bus, line, { giveUp: done.signal, leave: done.signal }),
    leave: () => done.abort(),
  };
}

test.concurrent('turns come in order, and never more than the capacity', async ({ expect }) => {
  const first = [join('order', 2), join('order', 2)];
  await Promise.all(first.map(({ turn }) => turn));
  const served: number[] = [];
  const waiting = [];
  for (const index of [0, 1, 2]) {
    const { turn, leave } = join('order', 2);
    waiting.push(turn.then(() => served.push(index)).then(leave));
    await expect.poll(() => lengthOf('order')).toBe(3 + index);
  }
  expect(served).toEqual([]);
  first[0]?.leave();
  await Promise.all(waiting);
  expect(served).toEqual([0, 1, 2]);
  first[1]?.leave();
  await expect.poll(() => lengthOf('order')).toBe(0);
});

test.concurrent('the turn of a process that died passes on', async ({ expect }) => {
  await new Bucket(nats.bus, SEMAPHORES_BUCKET).put('death.unrenewed', { version: 1, ticket: 0 });
  const next = join('death', 1);
  expect(await next.turn).toBe(true);
  expect(await lengthOf('death')).toBe(1);
  next.leave();
});

test('a turn outlasts a restart of NATS, even one that lost its entry', async () => {
  const holder = join('restart', 1);
  await holder.turn;
  const { link } = nats.bus;
  await link.manager.streams.purge(`KV_${SEMAPHORES_BUCKET.name}`);
  await nats.restart();
  await expect.poll(() => nats.bus.connected && nats.bus.link !== link).toBe(true);
  const order: string[] = [];
  const next = join('restart', 1);
  const admitted = next.turn.then(() => order.push('admitted'));
  await expect.poll(() => lengthOf('restart')).toBe(2);
  order.push('left');
  holder.leave();
  await admitted;
  next.leave();
  expect(order).toEqual(['left', 'admitted']);
});
