/** Forwards one of the SDK's requests to the provider with the real credential, and reads the whole response. */
import type { IncomingHttpHeaders } from 'node:http';
import { request } from 'undici';
import type { ContextWindow } from '../../models/server.ts';
import { dispatcherFor, headersOf, whenRead } from '../../models/transport.ts';
import type { Access } from './access.ts';

/** The API sends pings while its model thinks, so a silence this long is a stall. */
export const MAX_SILENCE_MS = 5 * 60_000;
/** The limit is high because a stream wraps every few characters in an event of their own. */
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
  /** The context window of a local server. */
  window?: ContextWindow;
}

export interface SdkRequest {
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
}

/** `body` may be incomplete. `wasSent` is false when no connection was made, so nothing can have been billed. */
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
    // The part that arrived before the error is kept, because it reports the tokens that were used.
  }
  return Buffer.concat(chunks).toString();
}
