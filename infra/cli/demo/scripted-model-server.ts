/** The HTTP server behind every mock model. It listens on loopback, and speaks the wire formats that it is given. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface HttpRequest {
  /** The path and query. */
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** Aborts when the caller hangs up, or the server is stopped. */
  signal: AbortSignal;
}

export type HttpResponse =
  /** A body to send as JSON. A string is sent unchanged. */
  | { body: object | string; status?: number; headers?: Record<string, string> }
  /** Server-sent events. The response then ends normally, unless `ending` says otherwise. */
  | { events: object[]; ending?: 'disconnect' | 'stall' }
  | 'hang'
  | 'disconnect';

export interface ModelServer {
  /** The server's origin, as ANTHROPIC_BASE_URL takes it. For the `base_url` of an `api` agent, append `/v1`. */
  url: string;
  stop(): Promise<void>;
}

/** Starts a server that passes model calls to `answer`. `documents` are fixed JSON answers to other paths. */
export async function startModelServer<Format extends { path: RegExp }>(
  formats: readonly Format[],
  answer: (format: Format, request: HttpRequest) => Promise<HttpResponse>,
  documents: Record<string, object> = {},
): Promise<ModelServer> {
  const server = createServer(async (request, response) => {
    const { url = '', headers } = request;
    const hangUp = new AbortController();
    response.once('close', () => response.writableEnded || hangUp.abort());
    const body = await text(request).catch(() => '');
    const [path = ''] = url.split('?');
    const format = formats.find((candidate) => candidate.path.test(path));
    if (format && body) send(response, await answer(format, { url, headers, body, signal: hangUp.signal }));
    else if (documents[path]) send(response, { body: documents[path] });
    else send(response, { status: 404, body: { error: { message: `Nothing is scripted at ${path}.` } } });
  });
  // Refuse to be a proxy with a 403, since some clients reconnect for ever after a plain hang-up.
  server.on('connect', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop(): Promise<void> {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function send(response: ServerResponse, answer: HttpResponse): void {
  if (answer === 'hang') return;
  if (answer === 'disconnect') {
    response.destroy();
  } else if ('body' in answer) {
    const { status = 200, headers, body } = answer;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  } else {
    const frames = answer.events.map(
      (event) => `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(frames.join(''), () => {
      if (answer.ending === 'disconnect') response.destroy();
      else if (answer.ending !== 'stall') response.end();
    });
  }
}
