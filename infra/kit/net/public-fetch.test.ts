/** Nothing here is dialled: names come from a table, and every connection goes to this file's own server. */
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { type PublicNetwork, type PublicRequest, publicFetch } from './public-fetch.ts';
import { allowListSchema } from './public-fetch-guard.ts';

const PUBLIC = '93.184.216.34';
const NAMES: Record<string, string[]> = {
  'inside.test': ['10.1.2.3'],
  'mixed.test': [PUBLIC, '192.168.0.1'],
  'scoped.test': ['fe80::1%eth0'],
};

let seen: IncomingMessage[] = [];
const server = createServer((request, response) => {
  seen.push(request);
  const url = new URL(request.url!, 'http://any');
  if (url.pathname === '/to') response.writeHead(302, { location: url.searchParams.get('url')! }).end();
  else if (url.pathname === '/loop') response.writeHead(307, { location: '/loop' }).end();
  else if (url.pathname === '/drip') response.write('never ends');
  else if (url.pathname === '/echo') request.pipe(response);
  else if (url.pathname !== '/packed') response.end('hello');
  else response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('a'.repeat(1_000_000)));
});
const port = () => (server.address() as AddressInfo).port;

beforeAll(async () => void (await once(server.listen(0, '127.0.0.1'), 'listening')));
afterAll(() => void server.close().closeAllConnections());

async function get(url: string, network: Partial<PublicNetwork> = {}, request: Partial<PublicRequest> = {}) {
  const dialled: string[] = [];
  seen = [];
  const result = await publicFetch(
    { url, timeoutMs: 30_000, maxBytes: 100, ...request },
    {
      resolve: async (name) => NAMES[name] ?? [PUBLIC],
      async connect(addresses, wanted, signal) {
        dialled.push(`${addresses} ${wanted}`);
        const socket = connect({ host: '127.0.0.1', port: port(), signal });
        await once(socket, 'connect');
        return socket;
      },
      ...network,
    },
  );
  return result.ok
    ? { ...result.value, text: result.value.body.toString(), dialled }
    : { refusal: result.problem.status, detail: result.problem.detail, dialled };
}

test.each([
  ...['127.0.0.1', '0.0.0.0', '10.0.0.1', '172.16.0.1', '192.168.1.1', '169.254.1.1', '100.64.0.1'],
  ...['224.0.0.1', '255.255.255.255', '240.0.0.1', '198.18.0.1', '192.0.0.8', '192.0.2.1', '192.88.99.1'],
  ...['2130706433', '0x7f.1', '0177.0.0.1', '127.1', '１２７.0.0.1'],
  ...['[::1]', '[::]', '[fe80::1]', '[fc00::1]', '[fec0::1]', '[ff02::1]', '[2001:db8::1]', '[100::1]'],
  ...['[::ffff:127.0.0.1]', '[::10.0.0.1]', '[::ffff:0:10.0.0.1]', '[64:ff9b::a00:1]', '[64:ff9b:1::1]'],
  ...['[2002:a00:1::]', '[2001::1]', ...Object.keys(NAMES)],
])('%s is refused without a connection', async (host) => {
  expect(await get(`http://${host}/`)).toMatchObject({ refusal: 403, dialled: [] });
});

test('no way of wrapping a private IPv4 address in IPv6 gets through', async () => {
  const wrappers = ['::ffff:@', '::@', '64:ff9b::@', '2002:@::1', '::ffff:0:@'];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...wrappers), fc.nat(0xffff), async (wrapper, low) => {
      const resolve = async () => [wrapper.replace('@', `c0a8:${low.toString(16)}`)];
      expect(await get('http://any.test/', { resolve })).toMatchObject({ refusal: 403, dialled: [] });
    }),
    { seed: 1 },
  );
});

test.each(['file:///notes.txt', 'ftp://a.test/', 'http://me:secret@a.test/', 'a.test', ''])(
  '"%s" is a bad URL',
  async (url) => {
    expect(await get(url)).toMatchObject({ refusal: 400, dialled: [] });
  },
);

test('a name is resolved once, and the connection goes to the address that was checked', async () => {
  const resolve = vi.fn().mockResolvedValueOnce([PUBLIC, '2606:4700::1']).mockResolvedValue(['10.0.0.1']);
  const dialled = [`${PUBLIC},2606:4700::1 8000`];
  expect(await get('http://a.test:8000/', { resolve })).toMatchObject({
    status: 200,
    text: 'hello',
    dialled,
  });
  expect(resolve).toHaveBeenCalledOnce();
  expect(seen[0]!.headers.host).toBe('a.test:8000');
});

test('https is spoken over the checked connection, under the name', async () => {
  let hello = '';
  server.once('clientError', (error: Error & { rawPacket: Buffer }, socket) => {
    hello = error.rawPacket.toString('latin1');
    socket.destroy();
  });
  expect(await get('https://a.test/')).toMatchObject({ refusal: 503, dialled: [`${PUBLIC} 443`] });
  expect(hello).toContain('a.test');
});

test('every redirect is checked, and secrets stay with the first origin', async () => {
  const refused = await get('http://a.test/to?url=http://inside.test/');
  expect(refused).toMatchObject({ refusal: 403, dialled: [`${PUBLIC} 80`] });

  const headers = { authorization: 'secret', accept: 'text/plain' };
  expect(await get('http://a.test/to?url=http://b.test/', {}, { headers })).toMatchObject({
    url: 'http://b.test/',
  });
  expect(seen.map((it) => [it.headers.authorization, it.headers.accept])).toEqual([
    ['secret', 'text/plain'],
    [undefined, 'text/plain'],
  ]);
  expect(await get('http://a.test/loop')).toMatchObject({ refusal: 422 });
});

test('a POST carries its body, and follows no redirect', async () => {
  const post = { method: 'POST', body: 'news' } as const;
  expect(await get('http://a.test/echo', {}, post)).toMatchObject({ text: 'news' });
  expect(await get('http://a.test/to?url=/echo', {}, post)).toMatchObject({ status: 302 });
});

test.each(['INSIDE.test', '10.1.2.3', '10.0.0.0/8'])(
  'the operator can allow %s, and no more',
  async (entry) => {
    const allow = allowListSchema.parse(`${entry}, fd00::/8`);
    expect(await get('http://inside.test/', { allow })).toMatchObject({ dialled: ['10.1.2.3 80'] });
    expect(await get('http://mixed.test/', { allow })).toMatchObject({ refusal: 403 });
  },
);

test.each(['10.0.0.0/33', '10.1', 'http://a.test', '*'])('%s is no entry for an allow-list', (entry) => {
  expect(allowListSchema.safeParse(entry).error?.message).toContain('is not a host name');
});

test.each(['https://agora.test/api', 'http://AGORA.test./', 'http://a.test/to?url=https://agora.test:443'])(
  'a refused origin is not reached through %s, even when allowed',
  async (url) => {
    const network = { refusedOrigins: ['https://agora.test'], allow: ['agora.test'] };
    expect(await get(url, network)).toMatchObject({ refusal: 403, detail: expect.stringContaining('own') });
  },
);

test('the size is bounded after decompression, and the time from the lookup to the last byte', async () => {
  expect(await get('http://a.test/packed')).toMatchObject({ text: 'a'.repeat(100), isCut: true });
  const late = { refusal: 503, detail: 'No answer within 50 ms.' };
  expect(await get('http://a.test/drip', {}, { timeoutMs: 50 })).toMatchObject(late);
  const resolve = () => new Promise<never>(() => {});
  expect(await get('http://a.test/', { resolve }, { timeoutMs: 50 })).toMatchObject(late);
});

test('the real connector goes to the address that it is given', async () => {
  const request = { url: `http://mine.test:${port()}/`, timeoutMs: 30_000, maxBytes: 100 };
  const network = { allow: ['mine.test'], resolve: async () => ['127.0.0.1'] };
  expect(await publicFetch(request, network)).toMatchObject({ value: { status: 200, isCut: false } });
});
