import { problem, sessionSchema, signInRequestSchema } from '#contracts';
import { clearSessionCookie, renewVisitorCookie, sessionIdOf, setSessionCookie } from '../access/cookies.ts';
import { isOperator, isToken } from '../access/credentials.ts';
import { OPEN } from '../access/guard.ts';
import type { Gateway, Server } from '../gateway.ts';
import { ProblemError, problemResponse } from '../http/problems.ts';

export function sessionRoutes(server: Server, { config, guesses, sessions }: Gateway): void {
  const token = config.AGORA_TOKEN;
  const token_required = token !== undefined;
  const services = config.AGORA_SERVICES;
  const response = { 200: sessionSchema, ...problemResponse };

  server.get(
    '/api/session',
    { config: OPEN, schema: { summary: 'What this caller may do', response } },
    (request, reply) => {
      renewVisitorCookie(reply.header('cache-control', 'no-store'), config);
      return { token_required, operator: isOperator(request, token), services };
    },
  );

  server.post(
    '/api/session',
    { config: OPEN, schema: { summary: 'Sign the dashboard in', body: signInRequestSchema, response } },
    async (request, reply) => {
      if (token_required) {
        const isRight = isToken(request.body.token, token);
        guesses.note(request.ip, request.body.token, isRight);
        if (!isRight) throw new ProblemError(problem(401, 'That is not the value of AGORA_TOKEN.'));
        // The cookie that this one replaces could never be signed out.
        if (request.sessionId) await sessions.end(request.sessionId);
        setSessionCookie(reply, config, await sessions.begin());
      }
      return { token_required, operator: true, services };
    },
  );

  server.delete(
    '/api/session',
    { config: OPEN, schema: { summary: 'Sign out', response } },
    async (request, reply) => {
      // Whether or not it seems live: a gateway that cannot reach NATS must fail here, and leave the cookie.
      const id = token_required ? sessionIdOf(server, request.headers.cookie) : null;
      if (id !== null) await sessions.end(id);
      clearSessionCookie(reply);
      return { token_required, operator: !token_required, services };
    },
  );
}
