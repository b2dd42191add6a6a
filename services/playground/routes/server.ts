import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import { readProxyHeader } from '#kit';
import { denialOfError, deny } from '../answer.ts';
import { NOT_FROM_GATEWAY } from '../callers.ts';
import type { Playground } from '../playground.ts';
import { accountRoutes } from './accounts.ts';
import { addRoutes, sendDenial } from './route.ts';
import { visitRoutes } from './visits.ts';
import { worldRoutes } from './world.ts';

const RECEIVE_REQUEST_WITHIN_MS = 30_000;

export function buildServer(playground: Playground): FastifyInstance {
  const { bus, limits } = playground;
  const sendError = (error: FastifyError, _request: unknown, reply: FastifyReply): FastifyReply => {
    const status = error.statusCode ?? 500;
    return sendDenial(
      reply,
      status < 500 ? deny('INVALID_MESSAGE', error.message, status) : denialOfError(error, bus.log),
    );
  };
  const server = Fastify({
    bodyLimit: limits.maxFrameBytes,
    requestTimeout: RECEIVE_REQUEST_WITHIN_MS,
    frameworkErrors: sendError,
    forceCloseConnections: true,
  });
  server.setErrorHandler(sendError);
  server.setNotFoundHandler((_request, reply) =>
    sendDenial(
      reply,
      deny('INVALID_MESSAGE', 'There is no such route. docs/reference/rooms.md lists them.', 404),
    ),
  );
  // Take every body as text, because bots send `enter` with no body, and JSON under any content type.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, done) => done(null, body));
  server.addHook('onRequest', async (request, reply) => {
    if (!readProxyHeader(bus, request.headers)) return sendDenial(reply, NOT_FROM_GATEWAY);
    await playground.ready();
  });
  worldRoutes(server, playground);
  addRoutes(server, { ...accountRoutes(playground), ...visitRoutes(playground) });
  return server;
}
