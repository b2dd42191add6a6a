import { type IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { onAbort } from '#kit';
import type { Server } from '../gateway.ts';

const WEBSOCKET_PATH = /^\/(bot|spectate)(\?|$)/;
/** How long one side may take to read what the other sent before it closed. */
const LINGER_MS = 5000;

const upgrades = new WeakSet<IncomingMessage>();

export function isUpgrade(request: IncomingMessage): boolean {
  return upgrades.has(request);
}

/** Sends WebSocket handshakes down the ordinary routes, so that the same checks apply to them. */
export function routeUpgrades(server: Server): void {
  server.server.on('upgrade', (request: IncomingMessage, socket: Socket, head: Buffer) => {
    const response = new ServerResponse(request);
    try {
      response.assignSocket(socket);
    } catch {
      // It was pipelined behind a request that is still being answered. A second parser would crash Node.
      return void socket.destroy();
    }
    if (head.length > 0) socket.unshift(head);
    const isWebSocket = request.method === 'GET' && request.headers.upgrade?.toLowerCase() === 'websocket';
    if (!isWebSocket || !WEBSOCKET_PATH.test(request.url ?? '')) {
      response.detachSocket(socket);
      return declineUpgrade(server, request, socket);
    }
    socket.on('error', () => {});
    response.shouldKeepAlive = false;
    response.once('finish', () => socket.destroySoon());
    upgrades.add(request);
    server.routing(request, response);
  });
}

/**
 * Java's client offers HTTP/2 with every request. Node stops parsing at any offer once it has a listener for
 * upgrades, so the request is put back without it.
 */
function declineUpgrade(server: Server, request: IncomingMessage, socket: Socket): void {
  const { method, url, httpVersion } = request;
  const head = headOf(`${method} ${url} HTTP/${httpVersion}`, { ...request.headersDistinct, upgrade: [] });
  socket.unshift(head);
  server.server.emit('connection', socket);
}

function headOf(firstLine: string, headers: NodeJS.Dict<string[]>): Buffer {
  const lines = Object.entries(headers).flatMap(([name, values = []]) =>
    values.map((value) => `${name}: ${value}`),
  );
  return Buffer.from([firstLine, ...lines, '', ''].join('\r\n'), 'latin1');
}

/** Passes on the service's consent, and then bytes both ways, until a side closes or the signal aborts. */
export function tunnel(client: Socket, backend: Socket, consent: IncomingMessage, signal: AbortSignal): void {
  client.setNoDelay().setTimeout(0);
  client.write(headOf('HTTP/1.1 101 Switching Protocols', consent.headersDistinct));
  for (const [from, to] of [
    [client, backend],
    [backend, client],
  ] as const) {
    const withdraw = onAbort(signal, () => from.destroy());
    from.on('error', () => {}).pipe(to);
    from.once('close', () => {
      withdraw();
      to.destroySoon();
      setTimeout(() => to.destroy(), LINGER_MS).unref();
    });
  }
}
