/** Passes one request of the SDK's on to the provider, with the real credential, and reads the whole answer. */
import type { IncomingHttpHeaders } from 'node:http';
import { request } from 'undici';
import type { ContextWindow } from '../../models/server.ts';
import { dispatcherFor, headersOf, whenRead } from '../../models/transport.ts';
import type { Access } from './access.ts';

/** The API sends pings while its model thinks, so a silence this long is a stall. */
export const MAX_SILENCE_MS = 5 * 60_000;
/** A stream wraps every few characters in an event of their own. */
const MAX_STREAM_BYTES = 64 * 1024 * 1024;
const NOT_PASSED_ON = [
  'host',
  'connection',
  'transfer-encoding',
  'accept-encoding',
  'authorization',
  'x-api-key',
];

export interface Upstream {
  access: Access;
  hostEnv: NodeJS.ProcessEnv;
  maxSilenceMs: number;
  /** A local server's context. */
  window?: ContextWindow;
}

export interface SdkRequest {
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
}

/** `body` is as much as came. `wasSent` is false when there was no connection, and so nothing to bill. */
export type Answer = { status: number; headers: Headers; body: string } | { wasSent: boolean };

export async function forward(
  { access, hostEnv, maxSilenceMs }: Upstream,
  { query, headers, body }: SdkRequest,
  signal: AbortSignal,
): Promise<Answer> {
  const { endpoint } = access;
  // As with the SDK's own client, the base address leaves out the version.
  const url = new URL(`${endpoint.url.replace(/\/v1$/, '')}/v1/messages`);
  url.search = String(new URLSearchParams([...query, ...endpoint.query]));
  const passedOn = Object.entries(headers).filter(([name]) => !NOT_PASSED_ON.includes(name));

  let wasSent = false;
  const dispatcher = dispatcherFor(endpoint, hostEnv);
  try {
    const response = await request(url, {
      dispatcher,
      method: 'POST',
      headers: { ...Object.fromEntries(passedOn), ...access.headers },
      body: whenRead(body, () => {
        wasSent = true;
      }),
      signal,
      headersTimeout: maxSilenceMs,
      bodyTimeout: maxSilenceMs,
    });
    return {
      status: response.statusCode,
      headers: headersOf(response),
      body: await readUntilBroken(response.body),
    };
  } catch {
    return { wasSent };
  } finally {
    await dispatcher.destroy();
  }
}

async function readUntilBroken(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body) {
      bytes += chunk.length;
      if (bytes > MAX_STREAM_BYTES) break;
      chunks.push(chunk);
    }
  } catch {
    // What came before the break says what was spent.
  }
  return Buffer.concat(chunks).toString();
}
