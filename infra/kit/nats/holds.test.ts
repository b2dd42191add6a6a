import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { leaseKey } from '#contracts';
import { setUpNats } from '#harness/bus';
import { wireTo } from '#harness/wire';
import type { TcpProxy } from '../../dev/chaos/proxy.ts';
import { Bus, BusDownError, createLogger, hold, isHeld } from '../index.ts';

const nats = setUpNats();

const newLease = () => ({ missionId: randomUUID(), agentId: randomUUID(), epoch: 1 });
const forTheTest = () => {
  const held = new AbortController();
  onTestFinished(() => held.abort());
  return held.signal;
};

async function busBehind(trouble?: Parameters<TcpProxy['impair']>[0]) {
  const { url, proxy } = await wireTo(nats.serviceUrl);
  if (trouble) proxy.impair(trouble);
  const bus = new Bus([url], 'test', createLogger('test', 'silent'));
  onTestFinished(() => {
    proxy.close();
    return bus.close();
  });
  return { bus, proxy };
}

test('a holder on a slow wire answers long before its link is set up, and only for its own epoch', async () => {
  const lease = newLease();
  const { bus } = await busBehind({ kind: 'delay', latencyMs: 200 });
  hold(bus, leaseKey(lease), forTheTest());
  await expect.poll(() => isHeld(nats.bus, leaseKey(lease))).toBe(true);
  expect(bus.connected).toBe(false);
  expect(await isHeld(nats.bus, leaseKey({ ...lease, epoch: 2 }))).toBe(false);
});

test("silence counts against a holder only if the asker's own wire is sound", async () => {
  const [ofStalled, ofSound] = [newLease(), newLease()];
  const { bus: stalled, proxy } = await busBehind();
  hold(stalled, leaseKey(ofStalled), forTheTest());
  hold(nats.bus, leaseKey(ofSound), forTheTest());
  await expect.poll(() => stalled.connected).toBe(true);
  proxy.impair({ kind: 'stall', latencyMs: 0 });
  const [verdict] = await Promise.all([
    isHeld(stalled, leaseKey(ofSound)).catch((error) => error),
    expect.poll(() => isHeld(nats.bus, leaseKey(ofStalled))).toBe(false),
  ]);
  expect(verdict).toBeInstanceOf(stalled.connected ? BusDownError : Error);
});
