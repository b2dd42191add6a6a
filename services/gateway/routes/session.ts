import { sessionSchema, signInRequestSchema } from '#contracts';
import { clearSessionCookie, renewVisitorCookie, sessionIdOf, setSessionCookie } from '../access/cookies.ts';
import { isOperator, isToken } from '../access/credentials.ts';
import type { Gateway, Server } from '../gateway.ts';
import { httpError } from '../http/problems.ts';
import { route } from '../http/route.ts';

export function sessionRoutes(server: Server, { config, guesses, sessions }: Gateway): void {
  const token = config.AGORA_TOKEN;
  const token_required = token !== undefined;
  const services = config.AGORA_SERVICES;
  const returns = sessionSchema;

  server.get(
    '/api/session',
    route({ summary: 'What this caller may do', returns, open: true }),
    (request, reply) => {
      renewVisitorCookie(reply.header('cache-control', 'no-store'), config);
      return { token_required, operator: isOperator(request, token), services };
    },
  );

  server.post(
    '/api/session',
    route({ summary: 'Sign the dashboard in', body: signInRequestSchema, returns, open: true }),
    async (request, reply) => {
      if (token_required) {
        const isRight = isToken(request.body.token, token);
        guesses.note(request.ip, request.body.token, isRight);
        if (!isRight) throw httpError(401, 'That is not the value of AGORA_TOKEN.');
        // End the previous session now. Once its cookie is replaced, the user could no longer sign out of it.
        if (request.sessionId) await sessions.end(request.sessionId);
        setSessionCookie(reply, config, await sessions.begin());
      }
      return { token_required, operator: true, services };
    },
  );

  server.delete(
    '/api/session',
    route({ summary: 'Sign out', returns, open: true }),
    async (request, reply) => {
      // End the session even if it looks expired. If NATS is down this throws, and the browser keeps its cookie.
      const id = token_required ? sessionIdOf(server, request.headers.cookie) : null;
      if (id !== null) await sessions.end(id);
      clearSessionCookie(reply);
      return { token_required, operator: !token_required, services };
    },
  );
}
