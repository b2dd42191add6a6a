import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { endpointOf } from './endpoint.ts';
import { REUSE_WITHIN_MS } from './spare-connections.ts';
import { Transport } from './transport.ts';

test('a call reuses the connection of the one just before it, but none from before a sleep', async () => {
  const server = createServer((request, response) => response.end(String(request.socket.remotePort)));
  server.keepAliveTimeout = 60_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    server.close().closeAllConnections();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const transport = new Transport(endpointOf('openai-compatible', url), {}, {});
  const portOfCall = async () => {
    const response = await transport.send({ url, body: '{}' });
    await setImmediate();
    return response.body;
  };

  const first = await portOfCall();
  expect(await portOfCall()).toBe(first);
  vi.setSystemTime(Date.now() + REUSE_WITHIN_MS + 1);
  expect(await portOfCall()).not.toBe(first);
});
