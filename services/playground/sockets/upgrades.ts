import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ServerOptions, WebSocketServer } from 'ws';
import { aborted, networkOf, readProxyHeader, TaskGroup } from '#kit';
import { type Answer, type Denial, denialOfError, deny, grant } from '../answer.ts';
import { NO_PASS } from '../callers.ts';
import type { Playground } from '../playground.ts';
import { Bot } from './bot.ts';
import { CLOSE, Connection, ExplainingSocket } from './connection.ts';
import { serveSpectator } from './spectator.ts';

const CLOSE_WITHIN_MS = 1000;

/** Serves /bot and /spectate until the signal aborts. Then it closes every socket, and its bot leaves. */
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
    if (!address.ok) return turnAway(stream, address);
    if (path !== '/bot' && path !== '/spectate') {
      return turnAway(stream, deny('INVALID_MESSAGE', 'The WebSockets are /bot and /spectate.', 404));
    }
    const full = checkRoom(playground, addresses, networkOf(address.value));
    if (full) return turnAway(stream, full);
    sockets.handleUpgrade(request, stream, head, (socket) => {
      const connection = new Connection(socket, limits, bus.log);
      addresses.set(connection, networkOf(address.value));
      const served =
        path === '/bot'
          ? new Bot(playground, connection, {
              address: address.value,
              cookie: request.headers.cookie,
            }).serve()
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
    const pass = readProxyHeader(bus, request.headers);
    return pass ? grant(pass.address) : NO_PASS;
  } catch (error) {
    return denialOfError(error, bus.log);
  }
}

function checkRoom(
  { limits }: Playground,
  addresses: Map<Connection, string>,
  address: string,
): Denial | null {
  if (addresses.size >= limits.maxSockets)
    return deny('UNAVAILABLE', `The playground is full, with ${limits.maxSockets} sockets. Try again later.`);
  let strangers = 0;
  for (const [{ isStranger }, from] of addresses) if (isStranger && from === address) strangers++;
  if (strangers < limits.maxStrangersPerAddress) return null;
  return deny(
    'RATE_LIMITED',
    `This address has ${strangers} sockets that have not logged in. Close one first.`,
  );
}

function turnAway(stream: Duplex, { status, code, message, retryAfterS }: Denial): void {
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
