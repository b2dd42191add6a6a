/** Limits on header size and receive time. They apply before Fastify has a reply, so errors go on the raw socket. */
import type { Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyHttpOptions } from 'fastify';
import { overLimit, type Problem, problem } from '#contracts';

export const MAX_HEADER_BYTES = 16 * 1024;
const TIMEOUT_CHECK_EVERY_MS = 1000;

export function requestParsingOptions(withinMs: number): FastifyHttpOptions<Server> {
  const refusalOf = (code: string): Problem => {
    if (code === 'ERR_HTTP_REQUEST_TIMEOUT')
      return overLimit('receive_time', `The request did not arrive whole within ${withinMs} ms.`).problem;
    if (code === 'HPE_HEADER_OVERFLOW')
      return overLimit('header_size', `The URL and headers are larger than ${MAX_HEADER_BYTES} bytes.`)
        .problem;
    return problem(400, 'That is not a well-formed HTTP/1.1 request.');
  };
  return {
    http: {
      maxHeaderSize: MAX_HEADER_BYTES,
      headersTimeout: withinMs,
      requestTimeout: withinMs,
      connectionsCheckingInterval: Math.min(withinMs, TIMEOUT_CHECK_EVERY_MS),
    },
    requestTimeout: withinMs,
    clientErrorHandler({ code }, socket): void {
      // Browsers open connections in advance. Close an unused connection without sending an error.
      if (socket.bytesRead === 0) socket.destroy();
      else refuseOnSocket(socket, refusalOf(code));
    },
  };
}

/** Sends an error and closes the socket. As in Node, `_httpMessage` shows whether a response is already being sent. */
export function refuseOnSocket(socket: Socket & { _httpMessage?: ServerResponse }, refusal: Problem): void {
  const body = JSON.stringify(refusal);
  const head = [
    `HTTP/1.1 ${refusal.status} ${refusal.title}`,
    'Connection: close',
    'Content-Type: application/problem+json',
    `Content-Length: ${Buffer.byteLength(body)}`,
    ...(refusal.retry_after_s ? [`Retry-After: ${refusal.retry_after_s}`] : []),
  ];
  if (socket.writable && !socket._httpMessage?.headersSent)
    socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}
