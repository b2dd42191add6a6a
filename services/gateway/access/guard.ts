import cookie from '@fastify/cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { StoredKey } from '#contracts';
import type { Gateway, Server } from '../gateway.ts';
import { httpError, type ProblemError } from '../http/problems.ts';
import { Admission, isStream } from '../limits/admission.ts';
import { sessionIdOf } from './cookies.ts';
import { bearerOf, isOperator, keySecretOf, workerTokenOf } from './credentials.ts';
import { keyForRoute, scopeOfRoute } from './key.ts';
import { originRefusalOf } from './origins.ts';
import { HOW_TO_JOIN, identifyWorker, type Worker } from './worker.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Anyone may call the route. Without this flag, the route needs the operator. */
    open?: boolean;
    /** A squad's outside workers may call the route too. */
    forWorkers?: boolean;
  }
  interface FastifyRequest {
    /** The worker that sent the request, on a route with `forWorkers`. Null for the operator. */
    worker: Worker | null;
    /** The key that sent the request, on a route that the key's scope allows. Null for the operator. */
    key: StoredKey | null;
    /** The id of the unexpired session that the request's cookie names, if any. */
    sessionId: string | null;
  }
}

export const OPEN = { open: true };

const NEEDS_OPERATOR = 'This needs the operator: send "Authorization: Bearer <AGORA_TOKEN>", or sign in.';
const NOT_FOR_WORKERS = "This needs the operator. A worker's token opens only /mcp and /tasks.";

const SECURITY_HEADERS = {
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
};

export async function guardRoutes(server: Server, gateway: Gateway): Promise<void> {
  const { config, bus, guesses } = gateway;
  const token = config.AGORA_TOKEN;
  await server.register(cookie, { secret: token });
  const admission = new Admission(server, gateway);
  server.decorateRequest('worker', null);
  server.decorateRequest('key', null);
  server.decorateRequest('sessionId', null);
  server.addHook('onRequest', async (request, reply) => {
    reply.headers(SECURITY_HEADERS);
    const foreign = originRefusalOf(request.headers, config.AGORA_PUBLIC_URL, token !== undefined);
    if (foreign) throw httpError(403, foreign);
    const [bearer, secret, workerToken] = [bearerOf(request), keySecretOf(request), workerTokenOf(request)];
    if (token !== undefined) request.sessionId = await liveSessionOf(gateway, request, reply);
    const byOperator = isOperator(request, token);
    // Count guesses before admission. The operator skips the rate limit, so a 429 would reveal a wrong token.
    if (token && bearer && !secret && !workerToken) guesses.note(request.ip, bearer, byOperator);
    // Without AGORA_TOKEN, nobody is rate-limited, since any client could become the operator by sending no token.
    await admission.admit(request, reply, byOperator || token === undefined, secret);
    if (request.is404 || request.routeOptions.config.open || byOperator) return;
    if (secret !== undefined) {
      request.key = await keyForRoute(gateway, request, secret);
      return;
    }
    if (workerToken === undefined || !request.routeOptions.config.forWorkers) throw notOperator(request);
    request.worker = await identifyWorker(bus, workerToken);
  });
}

async function liveSessionOf(
  { sessions }: Gateway,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<string | null> {
  const id = sessionIdOf(request.server, request.headers.cookie);
  if (id === null) return null;
  // Register the stream before checking the session, so that a sign-out between the two steps still closes it.
  if (isStream(request)) sessions.closeWith(id, request.raw.socket, reply.raw);
  return (await sessions.isLive(id)) ? id : null;
}

export function notOperator(request: FastifyRequest): ProblemError {
  if (workerTokenOf(request) !== undefined) return httpError(403, NOT_FOR_WORKERS);
  const orWorker = request.routeOptions.config.forWorkers ? ` A worker may call it too. ${HOW_TO_JOIN}` : '';
  const scope = scopeOfRoute(request.routeOptions.url);
  const orKey = scope ? ` A key with the scope "${scope}" will do too.` : '';
  return httpError(401, NEEDS_OPERATOR + orWorker + orKey);
}

/** Registers a plugin whose routes anyone may call. */
export async function registerOpen(
  server: Server,
  register: (scope: Server) => PromiseLike<unknown>,
): Promise<void> {
  await server.register(async (scope: Server) => {
    scope.addHook('onRoute', (route) => {
      route.config = { ...route.config, ...OPEN };
    });
    await register(scope);
  });
}
