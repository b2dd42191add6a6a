/** Forwards one of the SDK's requests to the provider with the real credential, and reads the whole response. */
import type { IncomingHttpHeaders } from 'node:http';
import { request } from 'undici';
import type { ContextWindow } from '../../models/server.ts';
import { dispatcherFor, headersOf, whenRead } from '../../models/transport.ts';
import type { Access } from './access.ts';

/** How long the provider may send nothing before the call is dropped. Its API sends pings while the model thinks. */
export const MAX_SILENCE_MS = 5 * 60_000;
/** The most bytes read of one response. It is high, as a stream wraps every few characters in an event of their own. */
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
  /** The model's context window, known only for a local server. */
  window?: ContextWindow;
}

export interface SdkRequest {
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
}

/** The provider's response, whose `body` may be incomplete. If none came, `wasSent` says if the call may be billed. */
export type Answer = { status: number; headers: Headers; body: string } | { wasSent: boolean };

export async function forward(
  { access, hostEnv, maxSilenceMs }: Upstream,
  { query, headers, body }: SdkRequest,
  signal: AbortSignal,
): Promise<Answer> {
  const { endpoint } = access;
  // ANTHROPIC_BASE_URL may or may not end in /v1, so strip that before adding the full path.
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
