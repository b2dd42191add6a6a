import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '#harness/run';
import { startNats } from '#harness/servers';
import { Bus, createLogger } from '#kit';
import { nats } from '../../stack/servers/nats.ts';
import { readSettings } from '../../stack/settings.ts';

test('a service that asks a single server for replicas says why it does not connect', async () => {
  const server = await startNats();
  onTestFinished(server.stop);
  const log = createLogger('test', 'silent');
  const warn = vi.spyOn(log, 'warn');
  const bus = new Bus([server.serviceUrl], 'test', log, 3);
  onTestFinished(() => bus.close());
  await expect
    .poll(() => warn.mock.calls.join())
    .toContain('AGORA_STREAM_REPLICAS is 3, but this NATS is a single server');
  expect(bus.connected).toBe(false);
});

test('agora up refuses replicas on a NATS of its own', async () => {
  const settings = readSettings({ AGORA_STREAM_REPLICAS: '3' });
  const prepared = nats.prepare({ path: 'nats-server', version: '2.10.23' }, scratchFolder('nats'), settings);
  await expect(prepared).rejects.toThrow('set NATS_URL to a cluster');
});
