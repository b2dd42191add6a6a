import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  type EventStream,
  EventStreams,
  HEARTBEAT_AFTER_SWEEPS,
  MAX_UNSENT_BYTES,
  MAX_UNSENT_BYTES_OF_ALL,
} from './event-stream.ts';
import { Batch } from './frames.ts';

const FRAME = Buffer.alloc(256 * 1024, 'x');

/** Real sockets, and no sweep but those that the test asks for. */
async function serve() {
  const stopping = new AbortController();
  vi.useFakeTimers({ toFake: ['setInterval'] });
  const streams = new EventStreams(stopping.signal);
  vi.useRealTimers();
  const opened: EventStream[] = [];
  const server = createServer((_request, raw) => {
    const stream = streams.open({ raw, hijack: vi.fn() });
    stream.begin();
    opened.push(stream);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const view = async ({ reads = true, requests = 1, version = '1.1' } = {}) => {
    const index = opened.length + requests - 1;
    const socket = connect((server.address() as AddressInfo).port, '127.0.0.1').on('error', () => {});
    onTestFinished(() => void socket.destroy());
    socket.write(`GET / HTTP/${version}\r\nhost: test\r\n\r\n`.repeat(requests));
    const heard: Buffer[] = [];
    if (reads) socket.on('data', (bytes) => heard.push(bytes));
    const stream = await vi.waitUntil(() => opened[index], { timeout: 30_000, interval: 2 });
    return { socket, stream, text: () => String(Buffer.concat(heard)) };
  };
  return { streams, stopping, view };
}

test('a viewer that takes nothing is dropped at its limit, while another gets every frame', async () => {
  const { streams, view } = await serve();
  const [stalled, keen] = [await view({ reads: false }), await view()];
  let [sent, mostUnsent] = [0, 0];
  for (; !stalled.stream.signal.aborted; sent++) {
    for (const { stream } of [stalled, keen]) stream.send(FRAME);
    await keen.stream.drained();
    mostUnsent = Math.max(mostUnsent, stalled.stream.unsentBytes);
  }
  expect(mostUnsent).toBeGreaterThan(MAX_UNSENT_BYTES);
  expect(mostUnsent).toBeLessThan(MAX_UNSENT_BYTES + 2 * FRAME.length);
  await expect.poll(() => streams.size).toBe(1);
  keen.stream.end();
  await once(keen.socket, 'close');
  expect(keen.text().split(String(FRAME))).toHaveLength(sent + 1);
});

test('when all together are too far behind, those furthest behind are dropped, ended ones too', async () => {
  const { streams, view } = await serve();
  // Each is more than a kernel takes for one socket, and counts in full until all of it has gone.
  const shares = [0.9, 0.45, 0.5, 0.8];
  const bytes = Buffer.alloc(MAX_UNSENT_BYTES_OF_ALL);
  const viewers = [];
  for (const share of shares) {
    const viewer = await view({ reads: false });
    viewer.stream.send(bytes.subarray(0, share * bytes.length));
    viewers.push(viewer);
  }
  viewers[0]?.stream.end();
  streams.sweep();
  expect(viewers.map(({ stream }) => stream.isCutOff)).toEqual([true, false, false, true]);
});

test('only a quiet stream gets a heartbeat, and a stop ends them all', async () => {
  const { streams, stopping, view } = await serve();
  const [quiet, busy] = [await view(), await view()];
  for (let sweep = 1; sweep < HEARTBEAT_AFTER_SWEEPS; sweep++) streams.sweep();
  busy.stream.send('data: 1\n\n');
  await expect.poll(busy.text).toContain('data: 1');
  streams.sweep();
  stopping.abort();
  const late = await view();
  await expect.poll(() => [quiet, busy, late].every(({ socket }) => socket.closed)).toBe(true);
  expect([quiet, busy].map(({ text }) => text().includes('\r\n:\n\n'))).toEqual([true, false]);
  await expect.poll(() => streams.size).toBe(0);
});

test('a stream that was pipelined behind another is let go with its connection', async () => {
  const { streams, view } = await serve();
  const { socket, stream } = await view({ requests: 2 });
  socket.destroy();
  await expect.poll(() => stream.isCutOff).toBe(true);
  streams.sweep();
  expect([streams.size, stream.signal.aborted]).toEqual([0, true]);
});

test.each(['1.1', '1.0'])(
  'over HTTP/%s, a shared buffer goes out exactly as its text would',
  async (version) => {
    const { view } = await serve();
    const frame = `data: ${'é'.repeat(20)}\n\n`;
    const bodies = [];
    for (const frames of [frame, Buffer.from(frame)]) {
      const { socket, stream, text } = await view({ version });
      for (const each of [frames, ':\n\n', frames]) stream.send(each);
      stream.end();
      await once(socket, 'close');
      bodies.push(text().slice(text().indexOf('\r\n\r\n')));
    }
    expect(bodies[0]).toContain(frame);
    expect(bodies[1]).toBe(bodies[0]);
  },
);

test('viewers share the bytes of a batch, unless one resumes inside it', () => {
  const batch = new Batch([11, 12].map((position) => ({ position, text: 'data: é\n\n' })));
  expect(batch.after(10).bytes()).toBe(batch.bytes());
  expect(String(batch.after(11).bytes())).toBe('id: 12\ndata: é\n\n');
  expect(String(batch.after(11).bytes('3-*-0'))).toBe('id: 3-12-0\ndata: é\n\n');
  expect(batch.bytes('3-*')).toBe(batch.bytes('3-*'));
  expect(batch.after(12).bytes()).toHaveLength(0);
});
