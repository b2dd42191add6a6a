import cookie from '@fastify/cookie';
import { problem } from '#contracts';
import type { GatewayConfig } from '../config.ts';
import type { Server } from '../gateway.ts';
import { ProblemError } from '../problems.ts';
import { isOperator } from './operator.ts';
import { whyForeign } from './origins.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Anyone may call this route. A route that does not say so is the operator's. */
    open?: boolean;
  }
}

export const OPEN = { open: true };

const SECURITY_HEADERS = {
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
};

export async function guardRoutes(server: Server, config: GatewayConfig): Promise<void> {
  const token = config.AGORA_TOKEN;
  const exposure = { hasToken: token !== undefined, publicUrl: config.AGORA_PUBLIC_URL };
  await server.register(cookie, { secret: token });
  server.addHook('onRequest', async (request, reply) => {
    reply.headers(SECURITY_HEADERS);
    const foreign = whyForeign(request.headers, exposure);
    if (foreign) throw new ProblemError(problem(403, foreign));
    if (request.is404 || request.routeOptions.config.open || isOperator(request, token)) return;
    throw new ProblemError(
      problem(401, 'This needs the operator: send "Authorization: Bearer <AGORA_TOKEN>", or sign in.'),
    );
  });
}

/** Registers a plugin whose routes are all open. */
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
