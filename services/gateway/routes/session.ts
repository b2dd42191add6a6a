import { problem, sessionSchema, signInRequestSchema } from '#contracts';
import { OPEN } from '../access/guard.ts';
import { isOperator, isToken, signIn, signOut } from '../access/operator.ts';
import type { Gateway, Server } from '../gateway.ts';
import { ProblemError, problemResponse } from '../problems.ts';

export function sessionRoutes(server: Server, { config, guesses }: Gateway): void {
  const token = config.AGORA_TOKEN;
  const token_required = token !== undefined;
  const services = config.AGORA_SERVICES;
  const response = { 200: sessionSchema, ...problemResponse };

  server.get(
    '/api/session',
    { config: OPEN, schema: { summary: 'What this caller may do', response } },
    (request) => ({
      token_required,
      operator: isOperator(request, token),
      services,
    }),
  );

  server.post(
    '/api/session',
    { config: OPEN, schema: { summary: 'Sign the dashboard in', body: signInRequestSchema, response } },
    (request, reply) => {
      if (token_required) {
        const isRight = isToken(request.body.token, token);
        guesses.note(request.ip, request.body.token, isRight);
        if (!isRight) throw new ProblemError(problem(401, 'That is not the value of AGORA_TOKEN.'));
        signIn(reply, config);
      }
      return { token_required, operator: true, services };
    },
  );

  server.delete(
    '/api/session',
    { config: OPEN, schema: { summary: 'Sign out', response } },
    (_request, reply) => {
      signOut(reply);
      return { token_required, operator: !token_required, services };
    },
  );
}
