import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ServerOptions, WebSocketServer } from 'ws';
import { aborted, networkOf, readProxyHeader, TaskGroup } from '#kit';
import { type Answer, type Denial, denialOfError, deny, grant } from '../answer.ts';
import { NOT_FROM_GATEWAY } from '../callers.ts';
import type { Playground } from '../playground.ts';
import { Bot } from './bot.ts';
import { CLOSE, Connection, ExplainingSocket } from './connection.ts';
import { serveSpectator } from './spectator.ts';

const CLOSE_WITHIN_MS = 1000;

/** Serves /bot and /spectate until the signal aborts. Then closes every socket, and waits until the bots have left. */
export async function serveSockets(
  server: Server,
  playground: Playground,
  signal: AbortSignal,
): Promise<void> {
  const { bus, limits } = playground;
  const options: ServerOptions & { closeTimeout: number } = {
    noServer: true,
    clientTracking: false,
    perMessageDeflate: false,
    maxPayload: limits.maxFrameBytes,
    closeTimeout: CLOSE_WITHIN_MS,
    WebSocket: ExplainingSocket as ServerOptions['WebSocket'],
  };
  const sockets = new WebSocketServer(options);
  const addresses = new Map<Connection, string>();
  const serving = new TaskGroup((error) =>
    bus.log.error({ err: error }, 'A socket was not served to its end'),
  );

  server.on('upgrade', (request, stream, head) => {
    const path = request.url?.split('?')[0];
    const address = signal.aborted
      ? deny('UNAVAILABLE', 'The playground is stopping.')
      : addressOf(playground, request);
    if (!address.ok) return rejectUpgrade(stream, address);
    if (path !== '/bot' && path !== '/spectate') {
      return rejectUpgrade(stream, deny('INVALID_MESSAGE', 'The WebSockets are /bot and /spectate.', 404));
    }
    const full = checkCapacity(playground, addresses, networkOf(address.value));
    if (full) return rejectUpgrade(stream, full);
    sockets.handleUpgrade(request, stream, head, (socket) => {
      const connection = new Connection(socket, limits, bus.log);
      addresses.set(connection, networkOf(address.value));
      const peer = { address: address.value, cookie: request.headers.cookie };
      const served =
        path === '/bot'
          ? new Bot(playground, connection, peer).serve()
          : serveSpectator(playground, connection);
      serving.add(served.finally(() => addresses.delete(connection)));
    });
  });

  await aborted(signal);
  for (const connection of addresses.keys()) connection.close(CLOSE.goingAway);
  await serving.settled();
}

function addressOf({ bus }: Playground, request: IncomingMessage): Answer<string> {
  try {
    const proxied = readProxyHeader(bus, request.headers);
    return proxied ? grant(proxied.address) : NOT_FROM_GATEWAY;
  } catch (error) {
    return denialOfError(error, bus.log);
  }
}

function checkCapacity(
  { limits }: Playground,
  addresses: Map<Connection, string>,
  address: string,
): Denial | null {
  if (addresses.size >= limits.maxSockets)
    return deny('UNAVAILABLE', `The playground is full, with ${limits.maxSockets} sockets. Try again later.`);
  let anonymous = 0;
  for (const [{ isAnonymous }, from] of addresses) if (isAnonymous && from === address) anonymous++;
  if (anonymous < limits.maxAnonymousPerAddress) return null;
  return deny(
    'RATE_LIMITED',
    `This address has ${anonymous} sockets that have not logged in. Close one first.`,
  );
}

function rejectUpgrade(stream: Duplex, { status, code, message, retryAfterS }: Denial): void {
  const body = JSON.stringify({ success: false, error: message, code });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(body)}`,
    ...(retryAfterS ? [`Retry-After: ${retryAfterS}`] : []),
  ];
  stream.on('error', () => {});
  stream.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => stream.destroy());
}
