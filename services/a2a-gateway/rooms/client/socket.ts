/** Opens a WebSocket to a Playground, and closes it if the Playground stops answering pings. */

import { once } from 'node:events';
import { WebSocket } from 'ws';
import {
  accept,
  type PlaygroundEvent,
  parseJson,
  playgroundEventSchema,
  type Result,
  refuse,
} from '#contracts';
import type { Endpoint } from './playground.ts';

const OPEN_WITHIN_MS = 5000;
const PING_EVERY_MS = 15_000;
const MAX_FRAME_BYTES = 1024 * 1024;

export async function openSocket(
  { url, headers }: Endpoint,
  onEvent: (event: PlaygroundEvent) => void,
): Promise<Result<WebSocket>> {
  const socket = new WebSocket(url, {
    headers,
    handshakeTimeout: OPEN_WITHIN_MS,
    maxPayload: MAX_FRAME_BYTES,
    followRedirects: false,
  });
  // Every error is followed by `close`.
  socket.on('error', () => {});
  socket.on('message', (frame) => {
    // Unknown frames are ignored, since an external Playground may send more kinds than ours does.
    const event = parseJson(String(frame), playgroundEventSchema);
    if (event) onEvent(event);
  });
  try {
    await once(socket, 'open');
  } catch {
    // Hide the original error, because it contains an internal address.
    return refuse(503, 'The Playground cannot be reached. Try again shortly.');
  }
  keepAlive(socket);
  return accept(socket);
}

function keepAlive(socket: WebSocket): void {
  let hasAnswered = true;
  const pinging = setInterval(() => {
    if (hasAnswered) socket.ping();
    else socket.terminate();
    hasAnswered = false;
  }, PING_EVERY_MS);
  socket.on('pong', () => {
    hasAnswered = true;
  });
  socket.once('close', () => clearInterval(pinging));
}
