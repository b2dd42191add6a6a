/**
 * HTTP for one model call. Node's own fetch would give up after five minutes of thinking, read a body of any
 * size, and take an `x-api-key` header along a redirect. This waits until it is aborted, and follows none.
 */
import { Readable } from 'node:stream';
import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { readUpTo } from '#kit';
import type { Endpoint } from './endpoint.ts';
import { SpareConnections } from './spare-connections.ts';

export const MAX_RESPONSE_BYTES = 8 * 1024 * 1024;
/** Probes keep a router from forgetting a connection that is silent while the model thinks. */
const PROBE_SILENT_SOCKET_AFTER_MS = 30_000;

/** An answer whose status is not a success. */
export class HttpError extends Error {
  override name = 'HttpError';
  readonly status: number;
  readonly headers: Headers;

  constructor(status: number, headers: Headers, body: string) {
    super(`HTTP ${status}: ${body}`);
    this.status = status;
    this.headers = headers;
  }
}

export class ConnectionError extends Error {
  override name = 'ConnectionError';
  /** False when there never was a connection, so that the provider has nothing to bill. */
  readonly wasSent: boolean;

  constructor(wasSent: boolean, cause: unknown) {
    super(wasSent ? 'The connection broke' : 'No connection', { cause });
    this.wasSent = wasSent;
  }
}

const sparesByEndpoint = new WeakMap<Endpoint, SpareConnections>();

export function fetchFor(endpoint: Endpoint, hostEnv: NodeJS.ProcessEnv): typeof fetch {
  const spares = sparesByEndpoint.get(endpoint) ?? new SpareConnections();
  sparesByEndpoint.set(endpoint, spares);
  return async (address, init = {}) => {
    const url = new URL(String(address));
    for (const [name, value] of endpoint.query) url.searchParams.append(name, value);
    const sent = new Headers(init.headers);
    if (endpoint.basicAuth && !sent.has('authorization'))
      sent.set('authorization', `Basic ${endpoint.basicAuth}`);

    let isConnected = false;
    const dispatcher = spares.take() ?? dispatcherFor(endpoint, hostEnv);
    const { status, headers, body } = await request(url, {
      dispatcher,
      method: 'POST',
      headers: {
        ...Object.fromEntries(sent),
        'content-length': String(Buffer.byteLength(String(init.body))),
      },
      // Read only once there is a connection to write it to.
      body: whenRead(String(init.body), () => {
        isConnected = true;
      }),
      signal: init.signal,
      headersTimeout: 0,
      bodyTimeout: 0,
    })
      .then(readWhole)
      .catch(async (error: unknown) => {
        await dispatcher.destroy();
        throw new ConnectionError(isConnected, error);
      });
    spares.keep(dispatcher);
    if (status >= 300) throw new HttpError(status, headers, body);
    return new Response(body, { headers });
  };
}

export function whenRead(text: string, onRead: () => void): Readable {
  return Readable.from(
    (function* (): Generator<Buffer> {
      onRead();
      yield Buffer.from(text);
    })(),
  );
}

export function dispatcherFor({ localServer }: Endpoint, env: NodeJS.ProcessEnv): Dispatcher {
  const connect = { keepAlive: true, keepAliveInitialDelay: PROBE_SILENT_SOCKET_AFTER_MS };
  const httpProxy = env.http_proxy || env.HTTP_PROXY;
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY;
  if (localServer || !(httpProxy || httpsProxy)) return new Agent({ connect });
  return new EnvHttpProxyAgent({ connect, httpProxy, httpsProxy, noProxy: env.no_proxy || env.NO_PROXY });
}

async function readWhole(
  response: Dispatcher.ResponseData,
): Promise<{ status: number; headers: Headers; body: string }> {
  const { body, isCut } = await readUpTo(response.body, MAX_RESPONSE_BYTES);
  if (isCut) throw new Error(`the response is larger than ${MAX_RESPONSE_BYTES} bytes`);
  return { status: response.statusCode, headers: headersOf(response), body: body.toString() };
}

export function headersOf({ headers }: Dispatcher.ResponseData): Headers {
  return new Headers(Object.entries(headers).map(([name, value]) => [name, String(value)]));
}
