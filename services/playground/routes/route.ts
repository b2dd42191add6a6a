import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import type { Answer, Denial } from '../answer.ts';
import { parseCommand } from '../commands.ts';

export type Route = (request: FastifyRequest, reply: FastifyReply) => Promise<unknown>;

export type Routes = Record<`${'GET' | 'POST' | 'PATCH'} /${string}`, Route>;

export function sendDenial(
  reply: FastifyReply,
  { status, code, message, retryAfterS }: Denial,
): FastifyReply {
  if (retryAfterS) reply.header('retry-after', retryAfterS);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  return reply.code(status).send({ success: false, error: message, code });
}

/** Puts an answer into the protocol's envelope. */
export function route(handle: (request: FastifyRequest) => Promise<Answer<object>>): Route {
  return async (request, reply) => {
    const answer = await handle(request);
    reply.header('cache-control', 'no-store');
    return answer.ok ? { success: true, ...answer.value } : sendDenial(reply, answer);
  };
}

/** Registers routes that are keyed by method and path, such as `POST /api/v1/say`. */
export function addRoutes(server: FastifyInstance, routes: Routes): void {
  for (const [key, handler] of Object.entries(routes)) {
    const [method = '', url = ''] = key.split(' ');
    server.route({ method, url, handler });
  }
}

export function bodyOf<Value>(request: FastifyRequest, schema: z.ZodType<Value>): Answer<Value> {
  return parseCommand(schema, String(request.body ?? '').trim() || '{}');
}
