/**
 * The HTTP client for a remote agent. The operator chose the host of `url`, so that host may be private. Any other
 * address comes from the remote agent, and must be public. The token is sent only to the origin of `url`.
 */
import { MAX_REPLY_BYTES } from '#contracts';
import { type PublicResponse, publicFetch } from '#kit';
import { endpointOf } from '../../../models/endpoint.ts';
import {
  ConnectionError,
  dispatcherFor,
  HttpError,
  type HttpHop,
  sendOnce,
} from '../../../models/transport.ts';
import { TOO_LONG } from '../faults.ts';
import { BAD_REDIRECT, NOT_PUBLIC, RemoteError, TOKEN_WITHHELD } from './fault.ts';
import type { A2aSettings } from './index.ts';

/** The most bytes read of a response. It exceeds a reply's limit, as a task may escape and repeat the reply. */
export const MAX_RESPONSE_BYTES = 8 * MAX_REPLY_BYTES;
const MAX_REDIRECTS = 5;
/** The timeout of a request to a public host. It exceeds any move's time limit, so the move's clock runs out first. */
const MAX_CALL_MS = 2 * 3_600_000;
/** The redirect statuses to follow. A POST follows only 307 and 308, because the others would turn it into a GET. */
const REDIRECTS = { GET: [301, 302, 303, 307, 308], POST: [307, 308] };

/** The `fetch` that the A2A SDK uses. It throws for any response that is neither a success nor a JSON-RPC error. */
export function fetchFor(settings: A2aSettings): typeof fetch {
  const configured = new URL(settings.url);
  const token = settings.key.value;
  return async (address, init = {}) => {
    const method = init.method === 'POST' ? 'POST' : 'GET';
    const body = init.body ? String(init.body) : undefined;
    let url = URL.parse(String(address));
    for (let redirects = 0; url && redirects <= MAX_REDIRECTS; redirects++) {
      const headers = Object.fromEntries(new Headers(init.headers));
      if (token && url.origin === configured.origin) headers.authorization = `Bearer ${token}`;
      const send = url.hostname === configured.hostname ? sendToOwnHost : sendToPublicHost;
      const answer = await send({ url, method, headers, body, signal: init.signal ?? undefined }, settings);
      const { status } = answer;
      if (status === 401 && token && new URL(answer.url).origin !== configured.origin)
        throw new RemoteError(TOKEN_WITHHELD, `HTTP 401 from ${answer.url}`);
      if (status < 300 || status >= 400) return responseOf(answer);
      const { location } = answer.headers;
      url = location && REDIRECTS[method].includes(status) ? URL.parse(location, answer.url) : null;
    }
    throw new RemoteError(BAD_REDIRECT, `${address} redirects too often, or without keeping the request`);
  };
}

function responseOf({ url, status, headers, body, isCut }: PublicResponse): Response {
  const text = body.toString();
  const isRpcError = status === 400 && text.includes('"jsonrpc"');
  if (status >= 400 && !isRpcError) throw new HttpError(status, new Headers(headers), text);
  if (isCut) throw new RemoteError(TOO_LONG, `${url} sent more than ${MAX_RESPONSE_BYTES} bytes`);
  return new Response(text, { status: isRpcError ? status : 200 });
}

function sendToOwnHost(hop: HttpHop, { url, hostEnv }: A2aSettings): Promise<PublicResponse> {
  const dispatcher = dispatcherFor(endpointOf('openai-compatible', url), hostEnv);
  return sendOnce(dispatcher, hop, MAX_RESPONSE_BYTES).finally(() => dispatcher.destroy());
}

async function sendToPublicHost({ url, ...hop }: HttpHop, settings: A2aSettings): Promise<PublicResponse> {
  const answer = await publicFetch(
    { ...hop, url: url.href, timeoutMs: MAX_CALL_MS, maxBytes: MAX_RESPONSE_BYTES },
    settings.network,
  );
  if (answer.ok) return answer.value;
  const { status, detail } = answer.problem;
  // `publicFetch` does not say how far a failed request got, so assume that a POST arrived.
  if (status === 503) throw new ConnectionError(hop.method === 'POST', new Error(detail));
  throw new RemoteError(status === 422 ? BAD_REDIRECT : NOT_PUBLIC, detail);
}
