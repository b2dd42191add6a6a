/**
 * The HTTP client for model calls. Node's fetch is unsuitable: it times out after five minutes, reads a body of any
 * size, and forwards `x-api-key` on a redirect. This client waits until aborted, limits the body and never redirects.
 */

import { Readable } from 'node:stream';
import { mapValues } from 'es-toolkit';
import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { type PublicResponse, readUpTo } from '#kit';
import type { Endpoint } from './endpoint.ts';
import { SpareConnections } from './spare-connections.ts';

/** The largest response body that is read. It fits the longest allowed reply, even if JSON escapes each byte as six. */
export const MAX_RESPONSE_BYTES = 32 * 1024 * 1024;
/** The idle time before TCP keep-alive probes start. They keep routers from dropping a call while the model thinks. */
const PROBE_SILENT_SOCKET_AFTER_MS = 30_000;

export interface HttpRequest {
  url: string;
  headers?: RequestInit['headers'];
  /** The JSON body of a POST. A request without a body is a GET. */
  body?: string;
  signal?: AbortSignal;
}

/** One request as it goes over the wire. */
export interface HttpHop extends Pick<HttpRequest, 'body' | 'signal'> {
  url: URL;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  body: string;
}

/** An HTTP response with an error status. */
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
  /** Whether the request may have reached the provider. If not, the provider has nothing to bill. */
  readonly wasSent: boolean;

  constructor(wasSent: boolean, cause: unknown) {
    super(wasSent ? 'The connection broke' : 'No connection', { cause });
    this.wasSent = wasSent;
  }
}

export class ResponseTooLargeError extends Error {
  override name = 'ResponseTooLargeError';
  override message = `The response is larger than ${MAX_RESPONSE_BYTES} bytes`;
}

/** Sends requests to one endpoint, adding the endpoint's query and credentials and the agent's extra headers. */
export class Transport {
  readonly #endpoint: Endpoint;
  readonly #headers: Record<string, string>;
  readonly #hostEnv: NodeJS.ProcessEnv;
  readonly #spares = new SpareConnections();

  constructor(endpoint: Endpoint, headers: Record<string, string>, hostEnv: NodeJS.ProcessEnv) {
    this.#endpoint = endpoint;
    this.#headers = headers;
    this.#hostEnv = hostEnv;
  }

  /** Returns the response whatever its HTTP status. Throws only if the connection fails or the body is too large. */
  async send({ url: address, headers: given, body, signal }: HttpRequest): Promise<HttpResponse> {
    const url = new URL(address);
    for (const [name, value] of this.#endpoint.query) url.searchParams.append(name, value);
    const dispatcher = this.#spares.take() ?? dispatcherFor(this.#endpoint, this.#hostEnv);
    try {
      const method = body === undefined ? 'GET' : 'POST';
      const hop: HttpHop = { url, method, headers: this.#headersFor(given, body), body, signal };
      const { status, headers, body: bytes, isCut } = await sendOnce(dispatcher, hop, MAX_RESPONSE_BYTES);
      if (isCut) throw new ResponseTooLargeError();
      this.#spares.keep(dispatcher);
      return { status, headers: new Headers(headers), body: bytes.toString() };
    } catch (error) {
      await dispatcher.destroy();
      throw error;
    }
  }

  #headersFor(given: HttpRequest['headers'], body: string | undefined): Record<string, string> {
    const headers = new Headers(given);
    for (const [name, value] of Object.entries(this.#headers)) {
      // Append to this header instead of replacing it, because the adapter needs the betas that it listed there.
      if (name.toLowerCase() === 'anthropic-beta') headers.append(name, value);
      else headers.set(name, value);
    }
    const { basicAuth } = this.#endpoint;
    if (basicAuth && !headers.has('authorization')) headers.set('authorization', `Basic ${basicAuth}`);
    if (body !== undefined) headers.set('content-type', 'application/json');
    return Object.fromEntries(headers);
  }
}

/** Sends one request, with no timeout and no redirects. Throws a `ConnectionError` that says whether it was sent. */
export async function sendOnce(
  dispatcher: Dispatcher,
  { url, method, headers, body, signal }: HttpHop,
  maxBytes: number,
): Promise<PublicResponse> {
  let wasSent = false;
  const length = body && { 'content-length': String(Buffer.byteLength(body)) };
  try {
    const response = await request(url, {
      dispatcher,
      method,
      signal,
      headers: { ...headers, ...length },
      body: body ? whenRead(body, () => (wasSent = true)) : undefined,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    const head = { url: url.href, status: response.statusCode, headers: mapValues(response.headers, String) };
    return { ...head, ...(await readUpTo(response.body, maxBytes)) };
  } catch (error) {
    throw new ConnectionError(wasSent, error);
  }
}

/** A request body that calls `onRead` when undici reads it, which happens only once there is a connection. */
export function whenRead(text: string, onRead: () => void): Readable {
  function* read(): Generator<Buffer> {
    onRead();
    yield Buffer.from(text);
  }
  return Readable.from(read());
}

export function dispatcherFor({ localServer }: Endpoint, env: NodeJS.ProcessEnv): Dispatcher {
  const connect = { keepAlive: true, keepAliveInitialDelay: PROBE_SILENT_SOCKET_AFTER_MS };
  const httpProxy = env.http_proxy || env.HTTP_PROXY;
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY;
  if (localServer || !(httpProxy || httpsProxy)) return new Agent({ connect });
  return new EnvHttpProxyAgent({ connect, httpProxy, httpsProxy, noProxy: env.no_proxy || env.NO_PROXY });
}

export function headersOf({ headers }: Dispatcher.ResponseData): Headers {
  return new Headers(Object.entries(headers).map(([name, value]) => [name, String(value)]));
}
