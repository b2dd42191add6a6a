import { type IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { onAbort } from '#kit';
import type { Server } from '../gateway.ts';

const WEBSOCKET_PATH = /^\/(bot|spectate)(\?|$)/;
/** After one side of a WebSocket closes, the other side has this long to read the remaining data. */
const LINGER_MS = 5000;

const upgrades = new WeakSet<IncomingMessage>();

export function isUpgrade(request: IncomingMessage): boolean {
  return upgrades.has(request);
}

/** Routes WebSocket handshakes through Fastify like ordinary requests, so that the same checks apply to them. */
export function routeUpgrades(server: Server): void {
  server.server.on('upgrade', (request: IncomingMessage, socket: Socket, head: Buffer) => {
    const response = new ServerResponse(request);
    try {
      response.assignSocket(socket);
    } catch {
      // The upgrade was pipelined behind a request that is still being answered. A second parser would crash Node.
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
 * Java's HTTP client offers an HTTP/2 upgrade with every request, and Node stops parsing a request that offers one.
 * This puts the request back on the socket without its Upgrade header, to be parsed again.
 */
function declineUpgrade(server: Server, request: IncomingMessage, socket: Socket): void {
  const { method, url, httpVersion, headersDistinct } = request;
  const { upgrade, ...headers } = headersDistinct;
  const lines = Object.entries(headers).flatMap(([name, values = []]) =>
    values.map((value) => `${name}: ${value}`),
  );
  socket.unshift([`${method} ${url} HTTP/${httpVersion}`, ...lines, '', ''].join('\r\n'), 'latin1');
  server.server.emit('connection', socket);
}

/** Destroys both sockets of a WebSocket when the signal aborts, and either one LINGER_MS after the other closes. */
export function closeTogether(client: Socket, backend: Socket, signal: AbortSignal): void {
  const follow = (leader: Socket, follower: Socket): void => {
    const stopWatching = onAbort(signal, () => follower.destroy());
    follower.once('close', stopWatching);
    leader.once('close', () => setTimeout(() => follower.destroy(), LINGER_MS).unref());
  };
  follow(client, backend);
  follow(backend, client);
}
