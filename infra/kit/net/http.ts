import type { Server } from 'node:http';
import { childController, pause } from '../async/async.ts';

/** The part of Fastify that the kit uses. Declared here, so that services without HTTP do not load Fastify. */
export interface HttpServer {
  server: Server;
  listen(where: { host: string; port: number }): Promise<unknown>;
}

/** Returns a function for shutdown, which waits up to `maxWaitMs` for the requests in progress to finish. */
export function trackRequests(
  { server }: HttpServer,
  stopping: AbortSignal,
): (maxWaitMs: number) => Promise<void> {
  const answered = childController();
  let underWay = 0;
  server.on('request', (_request, response) => {
    underWay++;
    response.once('close', () => --underWay === 0 && stopping.aborted && answered.abort());
  });
  return async (maxWaitMs) => {
    if (underWay > 0) await pause(maxWaitMs, answered.signal);
  };
}

/** Reads at most `maxBytes` of a body, and says whether there was more. */
export async function readUpTo(
  parts: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  maxBytes: number,
): Promise<{ body: Buffer; isCut: boolean }> {
  const read: Uint8Array[] = [];
  let bytes = 0;
  for await (const part of parts) {
    read.push(part);
    bytes += part.length;
    if (bytes > maxBytes) break;
  }
  return { body: Buffer.concat(read, Math.min(bytes, maxBytes)), isCut: bytes > maxBytes };
}
