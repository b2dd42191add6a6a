/** The loopback proxy through which the SDK makes all model calls. It runs in the runner, and stops with it. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { childController, isSameSecret } from '#kit';
import type { Meter, Relayed } from './meter.ts';
import type { Watchdog } from './watchdog.ts';

export interface MeteringProxy {
  url: string;
  /** The key that this SDK process presents to the proxy, in place of the real key. */
  secret: string;
  /** The text of the error with which the proxy stops the SDK. It is random, so nothing else contains it. */
  stopMessage: string;
  close(): Promise<void>;
}

export async function startProxy(meter: Meter, watchdog: Watchdog): Promise<MeteringProxy> {
  const secret = `agora-${randomBytes(24).toString('hex')}`;
  const stopMessage = `Agora ends the turn here (${randomBytes(6).toString('hex')})`;

  async function answer(request: IncomingMessage, signal: AbortSignal): Promise<Relayed> {
    if (!presents(request, secret)) return errorOf(401, 'This is not the key of the turn.');
    const { pathname, searchParams: query } = new URL(request.url ?? '/', 'http://proxy');
    if (request.method !== 'POST' || pathname !== '/v1/messages')
      return errorOf(404, 'Only model calls are passed on.');
    const body = await text(request);
    const relayed = await watchdog.guard(meter.call({ query, headers: request.headers, body }, signal));
    // The status is not 400, because the SDK would then change its request and retry.
    return relayed ?? errorOf(422, stopMessage);
  }

  const server = createServer((request, response) => {
    const caller = childController(watchdog.signal);
    response.once('close', () => caller.abort());
    answer(request, caller.signal).then(
      ({ status, contentType, body }) =>
        response.writeHead(status, { 'content-type': contentType }).end(body),
      () => response.destroy(),
    );
  });
  // The SDK does not retry, so its idle connection must not be closed just as it sends a request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    secret,
    stopMessage,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, 'close');
      await meter.close();
    },
  };
}

function presents({ headers }: IncomingMessage, secret: string): boolean {
  return isSameSecret(String(headers['x-api-key'] ?? headers.authorization).replace(/^Bearer /, ''), secret);
}

function errorOf(status: number, message: string): Relayed {
  const body = JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } });
  return { status, contentType: 'application/json', body };
}
