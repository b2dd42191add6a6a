import { once } from 'node:events';
import { Agent, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { createProxyServer } from 'http-proxy-3';
import type { ServiceName } from '#contracts';
import { onAbort, signProxyHeader } from '#kit';
import type { Gateway } from '../gateway.ts';
import { httpError, valueOrThrow } from '../http/problems.ts';
import { connectToBackend } from './connect.ts';
import { closeTogether, isUpgrade } from './upgrades.ts';

/** Request headers that apply only to the client's connection to the gateway, and that the library would pass on. */
const HOP_BY_HOP = ['keep-alive', 'expect', 'te', 'proxy-authorization'];

/** Proxies a request or WebSocket to a service. Bodies are streamed unparsed, and the response has no timeout. */
export async function forward(
  { bus, config, signal }: Gateway,
  service: ServiceName,
  { raw: request, ip }: FastifyRequest,
  reply: FastifyReply,
): Promise<void> {
  const origin = (config.AGORA_PUBLIC_URL ?? URL.parse(`http://${request.headers.host}`))?.origin;
  if (!origin) throw httpError(400, 'The Host header does not name a host.');
  const backend = valueOrThrow(await connectToBackend(bus, service));
  if (request.socket.destroyed) {
    backend.destroy();
    return void reply.hijack();
  }

  for (const name of HOP_BY_HOP) delete request.headers[name];
  const proxy = createProxyServer({
    // Node's HTTP agent supplies the open connection, so the target is never dialled. `toProxy` keeps the URL
    // unchanged.
    agent: Object.assign(new Agent(), { createConnection: () => backend }),
    target: `http://${service}`,
    toProxy: true,
    headers: {
      connection: isUpgrade(request) ? 'upgrade' : 'close',
      // This overwrites any signed proxy header that the client sent.
      ...signProxyHeader(bus, { address: ip ?? '', origin }),
    },
  });
  // The library throws a client socket's error if nobody listens for it. The socket's close does the cleaning up.
  proxy.on('error', () => {});
  const fail = (): void => {
    if (!reply.sent) reply.send(httpError(503, `The ${service} service went away before it answered.`));
  };
  if (isUpgrade(request)) {
    closeTogether(request.socket, backend, signal);
    proxy.on('open', () => reply.hijack()).ws(request, request.socket, Buffer.alloc(0), fail);
  } else {
    // Discard the part of the body that the service did not read, or the client might never read the response.
    backend.once('close', () => request.unpipe().resume());
    proxy
      .on('proxyRes', (response) => prepareResponse(response, reply, signal))
      .web(request, reply.raw, fail);
  }
  // Fastify would go on to parse the body if this hook returned before the response has ended.
  await once(reply.raw, 'close');
  reply.hijack();
}

/** Runs just before the library copies the service's response to the client. */
function prepareResponse(response: IncomingMessage, reply: FastifyReply, stopping: AbortSignal): void {
  const connection = reply.raw.shouldKeepAlive ? 'keep-alive' : 'close';
  response.headers = {
    ...(reply.hijack().getHeaders() as IncomingHttpHeaders),
    ...response.headers,
    connection,
  };
  response.once('error', () => reply.raw.destroy());
  if (!response.headers['content-type']?.startsWith('text/event-stream')) return;
  process.nextTick(() => reply.raw.flushHeaders());
  // An event stream may never end, so a stopping gateway closes it instead of waiting.
  const stopWatching = onAbort(stopping, () => reply.raw.destroy());
  reply.raw.once('close', stopWatching);
}
