import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { LOOPBACK, pickPort } from '../../stack/ports.ts';
import { TcpProxy } from './proxy.ts';

/** An echo server behind a proxy. */
async function rig() {
  const heard: string[] = [];
  const server = createServer((socket) => {
    socket.on('error', () => {}).on('data', (bytes) => heard.push(String(bytes)) && socket.write(bytes));
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const serverPort = (server.address() as AddressInfo).port;
  const [proxy, port] = [new TcpProxy(serverPort), await pickPort()];
  await proxy.listen(port);
  const dial = (to = port) => {
    const socket = connect(to, LOOPBACK)
      .on('error', () => {})
      .resume();
    const closed = new Promise((resolve) => socket.once('close', resolve));
    onTestFinished(() => void socket.destroy());
    const echo = async (text: string) => {
      socket.write(text);
      return String((await once(socket, 'data'))[0]);
    };
    return { socket, closed, echo };
  };
  onTestFinished(() => {
    proxy.close();
    server.close();
  });
  return { proxy, heard, dial, serverPort };
}

test('a cut ends old connections and new ones, until the last cut is over', async () => {
  const { proxy, dial } = await rig();
  const before = dial();
  expect(await before.echo('a')).toBe('a');
  const [first, second] = [1, 2].map(() => proxy.impair({ kind: 'cut', latencyMs: 0 }));
  await before.closed;
  first!();
  await dial().closed;
  second!();
  expect(await dial().echo('b')).toBe('b');
});

test('a stall delivers late what a client sent before it gave up', async () => {
  const { proxy, heard, dial, serverPort } = await rig();
  const client = dial();
  await client.echo('a');
  const heal = proxy.impair({ kind: 'stall', latencyMs: 0 });
  await new Promise((written) => client.socket.write('late', written));
  client.socket.destroy();
  await dial(serverPort).echo('direct');
  expect(heard).toEqual(['a', 'direct']);
  heal();
  await expect.poll(() => heard).toEqual(['a', 'direct', 'late']);
});

test('a delay holds each direction back', async () => {
  const { proxy, dial } = await rig();
  proxy.impair({ kind: 'delay', latencyMs: 40 });
  const sentAt = performance.now();
  expect(await dial().echo('a')).toBe('a');
  expect(performance.now() - sentAt).toBeGreaterThan(60);
});
