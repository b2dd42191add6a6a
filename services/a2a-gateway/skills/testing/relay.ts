/** A proxy in front of a Playground. It records what clients send, and strips the fields that only our Playground adds. */
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';

export interface Relay {
  url: string;
  /** Every handshake's address and headers, and every frame. */
  seen: string[];
  /** The relay closes the socket instead of sending the client the next frame that contains this text. */
  cutAt: string | null;
  /** The next frame that contains this text is held back until the following message has been sent. */
  delayAt: string | null;
  cut(): void;
}

export async function startRelay(target: string): Promise<Relay> {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const relay: Relay = {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen: [],
    cutAt: null,
    delayAt: null,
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
    const delayed: string[] = [];
    client.on('pong', () => {
      for (const late of delayed.splice(0)) client.send(late);
    });
    upstream.on('message', (frame) => {
      const event = JSON.parse(String(frame), (key, value) => (key === 'roomId' ? undefined : value));
      if (event.type === 'message') event.message.id = undefined;
      const holds = (text: string | null): boolean => text !== null && String(frame).includes(text);
      if (holds(relay.cutAt)) {
        relay.cutAt = null;
        client.terminate();
      } else if (holds(relay.delayAt)) {
        relay.delayAt = null;
        delayed.push(JSON.stringify(event));
      } else {
        client.send(JSON.stringify(event));
        // The client answers a ping only after it has handled all earlier frames.
        if (event.type === 'message' && delayed.length > 0) client.ping();
      }
    });
  });
  onTestFinished(() => {
    relay.cut();
    server.close();
  });
  return relay;
}
