import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connectBus } from '#testing/bus';
import { startNats, type TestNats } from '#testing/servers';
import { TcpProxy } from '../chaos/proxy.ts';
import { pickPort } from '../local/ports.ts';
import { Bus, BusDownError, createLogger, holdLease, isLeaseHeld } from './index.ts';

let nats: TestNats;
let direct: Bus;

beforeAll(async () => {
  nats = await startNats();
  direct = await connectBus(nats.serviceUrl);
});
afterAll(async () => {
  await direct.close();
  await nats.stop();
});

const newLease = () => ({ missionId: randomUUID(), agentId: randomUUID(), epoch: 1 });
const forTheTest = () => {
  const held = new AbortController();
  onTestFinished(() => held.abort());
  return held.signal;
};

async function busBehind(trouble?: Parameters<TcpProxy['impair']>[0]) {
  const url = new URL(nats.serviceUrl);
  const proxy = new TcpProxy(Number(url.port));
  url.port = String(await pickPort());
  await proxy.listen(Number(url.port));
  if (trouble) proxy.impair(trouble);
  const bus = new Bus([url.href], 'test', createLogger('test', 'silent'));
  onTestFinished(() => {
    proxy.close();
    return bus.close();
  });
  return { bus, proxy };
}

test('a holder on a slow wire answers long before its link is set up, and only for its own epoch', async () => {
  const lease = newLease();
  const { bus } = await busBehind({ kind: 'delay', latencyMs: 200 });
  holdLease(bus, lease, forTheTest());
  await expect.poll(() => isLeaseHeld(direct, lease)).toBe(true);
  expect(bus.connected).toBe(false);
  expect(await isLeaseHeld(direct, { ...lease, epoch: 2 })).toBe(false);
});

test("silence counts against a holder only if the asker's own wire is sound", async () => {
  const [ofStalled, ofSound] = [newLease(), newLease()];
  const { bus: stalled, proxy } = await busBehind();
  holdLease(stalled, ofStalled, forTheTest());
  holdLease(direct, ofSound, forTheTest());
  await expect.poll(() => stalled.connected).toBe(true);
  proxy.impair({ kind: 'stall', latencyMs: 0 });
  const [verdict] = await Promise.all([
    isLeaseHeld(stalled, ofSound).catch((error) => error),
    expect.poll(() => isLeaseHeld(direct, ofStalled)).toBe(false),
  ]);
  expect(verdict).toBeInstanceOf(stalled.connected ? BusDownError : Error);
});
