import type { ServerResponse } from 'node:http';

const CRLF = Buffer.from('\r\n');
const chunks = new WeakMap<Buffer, Buffer>();

/**
 * Sends what `response.write(bytes)` would, once the headers have gone. Node frames a chunk anew for each response,
 * in four writes that it holds until the next tick. Here all responses share one framed copy, which leaves at once.
 */
export function writeShared(response: ServerResponse, bytes: Buffer): void {
  // HTTP/1.0, which proxies still speak, has no chunks, and a pipelined response has no socket until its turn.
  if (!response.chunkedEncoding || !response.socket?.writable) {
    response.write(bytes);
    return;
  }
  let chunk = chunks.get(bytes);
  if (!chunk) {
    chunk = Buffer.concat([Buffer.from(bytes.length.toString(16)), CRLF, bytes, CRLF]);
    chunks.set(bytes, chunk);
  }
  response.socket.write(chunk);
}
