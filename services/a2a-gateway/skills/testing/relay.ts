/** Stands before a Playground, sees all that is sent to it, and takes out what only ours adds to the format. */
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';

export interface Relay {
  url: string;
  /** Every handshake's address and headers, and every frame. */
  seen: string[];
  /** The socket is cut in place of the next frame to a client that holds this. */
  cutAt: string | null;
  cut(): void;
}

export async function startRelay(target: string): Promise<Relay> {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const relay: Relay = {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen: [],
    cutAt: null,
    cut(): void {
      for (const client of server.clients) client.terminate();
    },
  };
  server.on('connection', (client, request) => {
    relay.seen.push(JSON.stringify([request.url, request.headers]));
    const upstream = new WebSocket(target + request.url).on('error', () => {});
    client.pause();
    upstream.on('open', () => client.resume()).on('close', () => client.close());
    client.on('close', () => upstream.close());
    client.on('message', (frame) => {
      relay.seen.push(String(frame));
      upstream.send(String(frame));
    });
    upstream.on('message', (frame) => {
      const event = JSON.parse(String(frame), (key, value) => (key === 'roomId' ? undefined : value));
      if (event.type === 'message') event.message.id = undefined;
      if (relay.cutAt === null || !String(frame).includes(relay.cutAt))
        return client.send(JSON.stringify(event));
      relay.cutAt = null;
      client.terminate();
    });
  });
  onTestFinished(() => {
    relay.cut();
    server.close();
  });
  return relay;
}
