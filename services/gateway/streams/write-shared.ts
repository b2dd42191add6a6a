import type { ServerResponse } from 'node:http';

const CRLF = Buffer.from('\r\n');
const chunks = new WeakMap<Buffer, Buffer>();

/**
 * A faster `response.write(bytes)` for use after the headers are sent. Node builds the HTTP chunk again for each
 * response, in four writes delayed to the next tick. Here all responses share one chunk, which is written at once.
 */
export function writeShared(response: ServerResponse, bytes: Buffer): void {
  // HTTP/1.0, which some proxies use, has no chunks, and a queued pipelined response has no socket yet.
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
