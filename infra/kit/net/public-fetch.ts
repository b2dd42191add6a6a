/**
 * A fetch for untrusted URLs. For each redirect, the host is resolved once, checked, and connected to by address, which
 * prevents DNS rebinding. No proxy is used, since a proxy would resolve the host again.
 */
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import type { Dispatcher } from 'undici';
import { accept, type Result, refuse } from '#contracts';
import { aborted, onAbort, timeoutController } from '../async/async.ts';
import { messageOf } from '../telemetry/logger.ts';
import { readUpTo } from './http.ts';
import { checkedAddresses, type Guard } from './public-fetch-guard.ts';

const NOT_A_URL = 'That is not a URL. Give one such as https://example.com/page.';
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
/** Only these headers are sent on after a redirect to another origin. Any other may hold a secret. */
const HARMLESS_HEADER = /^(accept|accept-language|user-agent)$/i;

export interface PublicRequest {
  url: string;
  /** Only a GET follows redirects. A POST gets the redirect as its answer. */
  method?: 'GET' | 'POST';
  headers?: Record<string, string>;
  body?: string;
  /** The total time for all redirects and for reading the body. */
  timeoutMs: number;
  /** The most bytes of the body to read, after decompression. */
  maxBytes: number;
  signal?: AbortSignal;
}

export interface PublicResponse {
  /** The final URL, after redirects. */
  url: string;
  status: number;
  headers: Record<string, string>;
  body: Buffer;
  /** True if the body was longer than `maxBytes` and was truncated. */
  isCut: boolean;
}

export interface PublicNetwork extends Guard {
  /** Opens a connection to any of the addresses, and destroys it when the signal aborts. */
  connect(addresses: string[], port: number, signal: AbortSignal): Promise<Socket>;
}

/** Refuses with 400 for a bad URL, 403 for a forbidden one, 422 for a redirect loop, 503 for a network failure. */
export async function publicFetch(
  request: PublicRequest,
  options: Partial<PublicNetwork> = {},
): Promise<Result<PublicResponse>> {
  const network = { allow: [], refusedOrigins: [], resolve: resolveHost, connect: connectToAny, ...options };
  const done = timeoutController(request.timeoutMs, ...(request.signal ? [request.signal] : []));
  const late = aborted(done.signal).then(() =>
    refuse(503, request.signal?.aborted ? 'It was stopped.' : `No answer within ${request.timeoutMs} ms.`),
  );
  try {
    return await Promise.race([late, follow(request, network, done.signal)]);
  } catch (error) {
    return refuse(503, `The request failed: ${messageOf((error as Error).cause ?? error)}`);
  } finally {
    done.abort();
  }
}

/** Checks whether `publicFetch` would accept the URL now. It resolves the host, but does not connect. */
export async function checkPublicUrl(
  text: string,
  { allow = [], refusedOrigins = [], resolve = resolveHost }: Partial<Guard> = {},
): Promise<Result<unknown>> {
  const url = URL.parse(text);
  if (!url) return refuse(400, NOT_A_URL);
  return checkedAddresses(url, { allow, refusedOrigins, resolve }).catch((error: unknown) =>
    refuse(503, messageOf(error)),
  );
}

async function follow(
  { url: first, method = 'GET', headers = {}, body, maxBytes }: PublicRequest,
  network: PublicNetwork,
  signal: AbortSignal,
): Promise<Result<PublicResponse>> {
  const { fetch } = await import('undici');
  let url = URL.parse(first);
  const origin = url?.origin;
  const harmless = Object.entries(headers).filter(([name]) => HARMLESS_HEADER.test(name));
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!url) return refuse(400, NOT_A_URL);
    const addresses = await checkedAddresses(url, network);
    if (!addresses.ok) return addresses;
    const response = await fetch(url, {
      method,
      headers: url.origin === origin ? headers : harmless,
      body: body ?? null,
      redirect: 'manual',
      signal,
      dispatcher: await pinnedTo(addresses.value, network, signal),
    });
    const location = response.headers.get('location');
    if (method !== 'GET' || location === null || !REDIRECTS.includes(response.status)) {
      const head = { url: url.href, status: response.status, headers: Object.fromEntries(response.headers) };
      return accept({ ...head, ...(await readUpTo(response.body ?? [], maxBytes)) });
    }
    await response.body?.cancel();
    url = URL.parse(location, url.href);
  }
  return refuse(422, `It redirects more than ${MAX_REDIRECTS} times.`);
}

async function pinnedTo(
  addresses: string[],
  network: PublicNetwork,
  signal: AbortSignal,
): Promise<Dispatcher> {
  const { Agent, buildConnector } = await import('undici');
  const agent = new Agent({
    // Turn off undici's five-minute timeouts, so that only `timeoutMs` applies.
    headersTimeout: 0,
    bodyTimeout: 0,
    connect(target, callback): void {
      const isSecure = target.protocol === 'https:';
      network
        .connect(addresses, Number(target.port) || (isSecure ? 443 : 80), signal)
        // The certificate is checked against the name, not the address.
        .then((httpSocket) =>
          isSecure ? buildConnector({})({ ...target, httpSocket }, callback) : callback(null, httpSocket),
        )
        .catch((error: Error) => callback(error, null));
    },
  });
  onAbort(signal, () => void agent.destroy());
  return agent;
}

async function resolveHost(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}

async function connectToAny(addresses: string[], port: number, signal: AbortSignal): Promise<Socket> {
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  // Node falls back through several addresses only if they come from a lookup, so a dummy host is looked up.
  const socket = connect({
    host: 'checked.invalid',
    port,
    signal,
    autoSelectFamily: true,
    lookup: (_host, _options, answer) => setImmediate(answer, null, answers),
  });
  await once(socket, 'connect');
  return socket;
}
