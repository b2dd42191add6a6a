import type { FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import type { Answer, Denial } from '../answer.ts';
import { parseCommand } from '../commands.ts';

export type Route = (request: FastifyRequest, reply: FastifyReply) => Promise<unknown>;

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

export function bodyOf<Value>(request: FastifyRequest, schema: z.ZodType<Value>): Answer<Value> {
  return parseCommand(schema, String(request.body ?? '').trim() || '{}');
}
