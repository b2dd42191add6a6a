import type { ServerResponse } from 'node:http';

const CRLF = Buffer.from('\r\n');
const chunks = new WeakMap<Buffer, Buffer>();

/**
 * Sends what `response.write(bytes)` would. Node frames a chunk anew for each response, in four writes, which
 * is a sixth of the cost of a fan-out. Here all responses share one framed copy.
 */
export function writeShared(response: ServerResponse, bytes: Buffer): void {
  // HTTP/1.0, which proxies still speak, has no chunks.
  if (!response.chunkedEncoding) {
    response.write(bytes);
    return;
  }
  let chunk = chunks.get(bytes);
  if (!chunk) {
    chunk = Buffer.concat([Buffer.from(bytes.length.toString(16)), CRLF, bytes, CRLF]);
    chunks.set(bytes, chunk);
  }
  response.chunkedEncoding = false;
  response.write(chunk);
  response.chunkedEncoding = true;
}
