import { A2A_ERROR_CODE } from '@a2a-js/sdk/errors';
import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import { problem } from '#contracts';
import { announceAddress, listenAsBackend, readProxyHeader, refusalWhenBusDown, trackRequests } from '#kit';
import type { Core } from '../core.ts';
import { INTERNAL_MESSAGE, refusalError, rpcError } from '../errors.ts';
import { addCardRoutes, sendProblem } from './cards.ts';
import { addRpcRoutes, errorBody, type Replica } from './rpc.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Agora's public origin, from the gateway's signed proxy header. */
    origin: string;
  }
}

export const MAX_BODY_BYTES = 1024 * 1024;
const RECEIVE_WITHIN_MS = 60_000;
/** The longest parameter in a URL's path. It fits a member name of 32 characters, each percent-encoded. */
const MAX_PARAM_LENGTH = 400;
const FINISH_WITHIN_MS = 3000;

/** Resolves once the server is listening. `served` resolves after the signal aborts and the server has closed. */
export async function serveHttp(replica: Replica): Promise<{ served: Promise<void> }> {
  const { core, signal } = replica;
  const server = createServer(core);
  addCardRoutes(server, core);
  addRpcRoutes(server, replica);

  const untilAnswered = trackRequests(server, signal);
  const address = await listenAsBackend(server, core.config.AGORA_BACKEND_HOST);
  const serve = async (): Promise<void> => {
    await announceAddress(core.bus, 'a2a-gateway', address, signal);
    await untilAnswered(FINISH_WITHIN_MS);
    await server.close();
  };
  return { served: serve() };
}

function createServer({ bus, log }: Core): FastifyInstance {
  const server = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: RECEIVE_WITHIN_MS,
    forceCloseConnections: true,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: MAX_PARAM_LENGTH },
  });
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, done) => done(null, body));
  server.decorateRequest('origin', '');
  server.addHook('onRequest', async (request, reply) => {
    const proxyHeader = readProxyHeader(bus, request.headers);
    if (!proxyHeader)
      return sendProblem(reply, problem(403, "Call Agora's own address, not this service's."));
    request.origin = proxyHeader.origin;
    return undefined;
  });
  server.setNotFoundHandler((_request, reply) =>
    sendProblem(reply, problem(404, 'POST JSON-RPC to /a2a. GET /.well-known/agent-card.json describes it.')),
  );
  server.setErrorHandler((error: FastifyError, request, reply) => {
    const status = error.statusCode ?? 500;
    if (status >= 500) {
      const refusal = refusalWhenBusDown(error);
      if (!refusal) log.error({ err: error }, 'Could not answer a request');
      return sendProblem(reply, refusal?.problem ?? problem(500, INTERNAL_MESSAGE));
    }
    const refusal =
      status === 415
        ? refusalError({ status, detail: 'Send the request with "Content-Type: application/json".' })
        : rpcError(A2A_ERROR_CODE.INVALID_REQUEST, `Send a whole body of at most ${MAX_BODY_BYTES} bytes.`);
    return reply.code(status).send(errorBody(request, null, refusal));
  });
  return server;
}
