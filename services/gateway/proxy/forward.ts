import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { ServiceName } from '#contracts';
import { onAbort, signProxyHeader } from '#kit';
import type { Gateway } from '../gateway.ts';
import { httpError, valueOrThrow } from '../http/problems.ts';
import { connectToBackend } from './connect.ts';
import { isUpgrade, tunnel } from './upgrades.ts';

/** Transfer-Encoding is not among them: Node reads it to frame the body again as it came. */
const HOP_BY_HOP = ['connection', 'keep-alive', 'upgrade', 'expect', 'te', 'trailer', 'proxy-authorization'];

/** Hands a request to a service, unparsed, and its answer back as it comes. No answer is too slow. */
export async function forward(
  { bus, config, signal }: Gateway,
  service: ServiceName,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<void> {
  const { raw } = request;
  const origin = (config.AGORA_PUBLIC_URL ?? URL.parse(`http://${raw.headers.host}`))?.origin;
  if (!origin) throw httpError(400, 'The Host header does not name a host.');
  const headers = {
    ...endToEnd(raw.headers),
    ...(isUpgrade(raw) && { connection: 'upgrade', upgrade: 'websocket' }),
    // Last, so that it replaces a pass that the client sent.
    ...signProxyHeader(bus, { address: request.ip ?? '', origin }),
  };
  const backend = valueOrThrow(await connectToBackend(bus, service));
  if (raw.socket.destroyed) {
    backend.destroy();
    return void reply.hijack();
  }
  const leave = (): unknown => backend.destroy();
  reply.raw.once('close', leave);
  const sent = httpRequest({ method: raw.method, path: raw.url, headers, createConnection: () => backend });
  const answer = await new Promise<IncomingMessage | null>((resolve) => {
    sent.once('response', resolve).on('error', () => resolve(null));
    sent.once('upgrade', (consent, _socket, head) => {
      if (head.length > 0) backend.unshift(head);
      resolve(consent);
    });
    // What the service did not want of the body is dropped, so that the client gets to read the answer.
    sent.once('close', () => raw.unpipe(sent).resume());
    if (isUpgrade(raw)) sent.end();
    else raw.pipe(sent);
  });
  if (!answer) throw httpError(503, `The ${service} service went away before it answered.`);
  reply.hijack();
  if (answer.statusCode !== 101) return relay(answer, reply, backend, signal);
  reply.raw.off('close', leave).detachSocket(raw.socket);
  tunnel(raw.socket, backend, answer, signal);
}

function relay(answer: IncomingMessage, reply: FastifyReply, backend: Socket, stopping: AbortSignal): void {
  const { 'transfer-encoding': _, ...headers } = endToEnd(answer.headers);
  for (const [name, value] of Object.entries({ ...reply.getHeaders(), ...headers })) {
    if (value !== undefined) reply.raw.setHeader(name, value);
  }
  reply.raw.writeHead(answer.statusCode ?? 502);
  if (headers['content-type']?.startsWith('text/event-stream')) {
    reply.raw.flushHeaders();
    // A stream would outlast the time that a stopping gateway gives to requests.
    reply.raw.once(
      'close',
      onAbort(stopping, () => backend.destroy()),
    );
  }
  pipeline(answer, reply.raw, () => {});
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.includes(name)));
}
