import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, request } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import type { ServiceName } from '#contracts';
import { setUpNats } from '#harness/bus';
import { createDatabase } from '#harness/servers';
import { runForTest } from '#harness/services';
import { announceAddress, findBackend, PROXY_HEADER, readProxyHeader, signProxyHeader } from '#kit';
import { pickPort } from '../../infra/stack/ports.ts';
import { a2aGateway } from '../a2a-gateway/app.ts';
import { playground } from '../playground/app.ts';
import { gateway } from './app.ts';
import { valueOrThrow } from './http/problems.ts';

const nats = setUpNats();

async function startGateway(env = {}) {
  const port = await pickPort();
  const running = await runForTest(gateway, { NATS_URL: nats.serviceUrl, AGORA_PORT: String(port), ...env });
  // Unlike fetch, this sends any header.
  const send = async (path: string, headers = {}, body?: string) => {
    const sent = request({ host: '127.0.0.1', port, path, headers, method: body ? 'POST' : 'GET' });
    const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage];
    return { status: response.statusCode, body: JSON.parse(await text(response)) };
  };
  return { url: `http://127.0.0.1:${port}`, running, send };
}

async function offer(service: ServiceName, port: number) {
  const offered = new AbortController();
  const offering = announceAddress(nats.bus, service, { address: '127.0.0.1', port }, offered.signal);
  onTestFinished(() => {
    offered.abort();
    return offering;
  });
  await vi.waitUntil(async () => (await findBackend(nats.bus, service)).ok, 30_000);
}

/** A server that shows what the proxy sends it, under a service's name. */
async function serveAs(service: ServiceName, listener?: RequestListener) {
  const echo: RequestListener = async (received, response) => {
    const seen = { service, url: received.url, pass: readProxyHeader(nats.bus, received.headers) };
    response.end(JSON.stringify({ ...seen, body: await text(received) }));
  };
  const server = createServer(listener ?? echo).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  await offer(service, (server.address() as AddressInfo).port);
  return server;
}

test('each path reaches its service with its body unparsed, for strangers too', async () => {
  const { send, url } = await startGateway({ AGORA_TOKEN: 'secret' });
  expect(await send('/a2a')).toMatchObject({
    status: 503,
    body: { detail: 'The a2a-gateway service is not running.' },
  });
  await Promise.all([serveAs('a2a-gateway'), serveAs('playground')]);
  const body = `{"unfinished${' '.repeat(200_000)}`;
  const pass = { address: '127.0.0.1', origin: url };
  for (const [service, paths] of Object.entries({
    'a2a-gateway': [
      '/a2a',
      '/a2a/',
      '/.well-known/agent-card.json',
      '/.well-known/agent.json',
      '/agents/a%20b',
    ],
    playground: ['/api/v1/messages?limit=5', '/api/rooms', '/api/rooms/cafe'],
  })) {
    for (const path of paths) {
      const answer = await send(path, { 'content-type': 'application/json' }, body);
      expect(answer.body).toEqual({ service, url: path, pass, body });
    }
  }
});

test("a client's own signed proxy header is dropped, and a proxy is believed only where it is trusted", async () => {
  await serveAs('a2a-gateway');
  const forged = signProxyHeader(nats.bus, { address: '192.0.2.9', origin: 'https://forged.example' })[
    PROXY_HEADER
  ];
  const headers = {
    [PROXY_HEADER]: forged,
    'x-forwarded-for': '192.0.2.1',
    'x-forwarded-host': 'other.example',
  };
  const exposed = { AGORA_TOKEN: 'secret', AGORA_PUBLIC_URL: 'https://agora.example' };
  const passWith = async (env: object) => (await (await startGateway(env)).send('/a2a', headers)).body.pass;
  expect(await passWith(exposed)).toEqual({ address: '127.0.0.1', origin: 'https://agora.example' });
  expect(await passWith({ ...exposed, AGORA_TRUST_PROXY: 'loopback' })).toMatchObject({
    address: '192.0.2.1',
  });
  expect((await (await startGateway()).send('/a2a', headers)).status).toBe(403);
});

test('behind a proxy the card has the public URL, strangers only look, and nobody goes around the gateway', async () => {
  const env = { NATS_URL: nats.serviceUrl, DATABASE_URL: (await createDatabase()).url };
  const [{ send }] = await Promise.all([
    startGateway({ AGORA_TOKEN: 'secret', AGORA_PUBLIC_URL: 'https://agora.example' }),
    runForTest(a2aGateway, env),
    runForTest(playground, env),
  ]);
  const proxied = {
    host: 'inner:8080',
    'x-forwarded-host': 'other.example',
    'content-type': 'application/json',
  };
  for (const path of ['/.well-known/agent-card.json', '/.well-known/agent.json']) {
    await expect.poll(async () => (await send(path, proxied)).status).toBe(200);
    const card = JSON.stringify((await send(path, proxied)).body);
    expect(card).toContain('"https://agora.example/a2a');
    expect(card).not.toMatch(/inner:8080|other\.example|127\.0\.0\.1/);
  }
  await expect.poll(async () => (await send('/api/rooms', proxied)).status).toBe(200);
  const call = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tasks/get', params: { id: 'any' } });
  expect((await send('/a2a', proxied, call)).status).toBe(401);
  expect((await send('/api/v1/register', proxied, '{"name": "Ada", "description": "A bot"}')).status).toBe(
    403,
  );

  const forged = `${Buffer.from('{"address":"a","origin":"b"}').toString('base64url')}.guess`;
  for (const [service, path] of [
    ['a2a-gateway', '/.well-known/agent.json'],
    ['playground', '/api/rooms'],
  ] as const) {
    const direct = valueOrThrow(await findBackend(nats.bus, service));
    expect((await fetch(direct + path, { headers: { [PROXY_HEADER]: forged } })).status).toBe(403);
  }
});

test('a replica that refuses the connection is passed over', async () => {
  const { send } = await startGateway();
  await offer('playground', await pickPort());
  expect((await send('/api/rooms')).body.detail).toBe('The playground service takes no connections.');
  await serveAs('playground');
  for (let time = 0; time < 8; time++) expect((await send('/api/rooms')).status).toBe(200);
});

test('the refusal of a large body arrives, although the service hangs up on the rest', async () => {
  const { url } = await startGateway();
  await serveAs('a2a-gateway', (_request, response) =>
    response.writeHead(413, { connection: 'close' }).end('Too large'),
  );
  for (let time = 0; time < 5; time++) {
    const response = await fetch(`${url}/a2a`, { method: 'POST', body: Buffer.alloc(8 * 1024 * 1024) });
    expect([response.status, await response.text()]).toEqual([413, 'Too large']);
  }
});

test('events are not buffered, and a client that leaves closes the request behind it', async () => {
  const { url } = await startGateway();
  let open = 0;
  await serveAs('a2a-gateway', (received, response) => {
    open++;
    response.once('close', () => open--);
    if (received.url === '/a2a')
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
  });
  const leaving = new AbortController();
  const stream = await fetch(`${url}/a2a`, leaving);
  expect(Buffer.from((await stream.body!.getReader().read()).value).toString()).toBe(':\n\n');
  const unanswered = fetch(`${url}/a2a/`, leaving).catch(() => {});
  await expect.poll(() => open).toBe(2);
  leaving.abort();
  await unanswered;
  await expect.poll(() => open).toBe(0);
});

test('a service that hangs up gives a 503 before its answer, and breaks the connection during it', async () => {
  const { url, send } = await startGateway();
  const server = await serveAs('playground', (received, response) => {
    if (received.url === '/api/rooms') response.destroy();
    else response.write('{"half', () => response.destroy());
  });
  server.on('upgrade', (_request, socket) => socket.destroy());
  expect((await send('/api/rooms')).body.detail).toBe('The playground service went away before it answered.');
  expect(String(await once(new WebSocket(`${url}/bot`), 'error'))).toContain('503');
  await expect(fetch(`${url}/api/rooms/cafe`).then((answer) => answer.text())).rejects.toThrow();
});

test("a proxied stream has the gateway's headers, sends them at once, and ends on shutdown", async () => {
  const { url, running } = await startGateway();
  await serveAs('a2a-gateway', (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders(),
  );
  const stream = await fetch(`${url}/a2a`);
  expect(Object.fromEntries(stream.headers)).toMatchObject({
    'x-content-type-options': 'nosniff',
    connection: 'keep-alive',
  });
  await Promise.all([running.stop(), expect(stream.text()).rejects.toThrow()]);
});

test('WebSockets are checked like any request, piped, and closed from either side and on shutdown', async () => {
  const { url, running } = await startGateway();
  const refusalOf = async (path: string, options = {}) =>
    String(await once(new WebSocket(url + path, options), 'error'));
  expect(await refusalOf('/bot')).toContain('503');
  const sockets = new WebSocketServer({ server: await serveAs('playground') });
  sockets.on('connection', (socket, { headers }) => {
    socket.send(JSON.stringify(readProxyHeader(nats.bus, headers)));
    socket.on('message', (data) => (String(data) === 'drop' ? socket.terminate() : socket.send(data)));
  });
  expect(await refusalOf('/bot', { origin: 'https://other.example' })).toContain('403');
  expect(await refusalOf('/spectate', { headers: { host: 'rebound.example' } })).toContain('403');
  expect(await refusalOf('/bot', { headers: { 'x-forwarded-for': '192.0.2.1' } })).toContain('403');
  expect(await refusalOf('/api/other')).toContain('404');

  const join = async (path: string) => {
    const socket = new WebSocket(url + path, { origin: url });
    expect(JSON.parse(String((await once(socket, 'message'))[0]))).toMatchObject({ origin: url });
    return socket;
  };
  const [staying, leaving, dropped] = await Promise.all([join('/bot'), join('/spectate?x=1'), join('/bot')]);
  staying.send('hello');
  expect(String((await once(staying, 'message'))[0])).toBe('hello');
  leaving.terminate();
  dropped.send('drop');
  await expect.poll(() => [sockets.clients.size, dropped.readyState]).toEqual([1, WebSocket.CLOSED]);
  await running.stop();
  await expect.poll(() => [sockets.clients.size, staying.readyState]).toEqual([0, WebSocket.CLOSED]);
});

test('a request that offers HTTP/2, as Java sends it, is served with its body', async () => {
  const { send } = await startGateway();
  await serveAs('a2a-gateway');
  const offered = {
    connection: 'Upgrade, HTTP2-Settings',
    upgrade: 'h2c',
    'content-type': 'application/json',
  };
  const body = 'x'.repeat(200_000);
  expect((await send('/a2a', offered, body)).body.body).toBe(body);
  expect((await send('/api/session', offered, '{"token": ""}')).body.operator).toBe(true);
});

test('an offer to upgrade that is pipelined behind a request ends its connection, and not the gateway', async () => {
  const { url, send } = await startGateway();
  const get = (more = '') => `GET /api/agents HTTP/1.1\r\nHost: localhost\r\n${more}\r\n`;
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  socket.write(get() + get('Connection: Upgrade\r\nUpgrade: h2c\r\n'));
  socket.once('data', () => socket.write(get()));
  await expect.poll(() => socket.closed).toBe(true);
  expect((await send('/api/agents')).status).toBe(200);
});

test('a client that resets its WebSocket ends only that connection', async () => {
  const { url } = await startGateway();
  const service = new WebSocketServer({ server: await serveAs('playground') });
  const client = new WebSocket(`${url.replace('http', 'ws')}/bot`).on('error', () => {});
  const [[served], [response]] = await Promise.all([once(service, 'connection'), once(client, 'upgrade')]);
  const closed = once(served, 'close');
  // The test run fails on an uncaught exception, which would end a real gateway.
  response.socket.resetAndDestroy();
  await closed;
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
});
