import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { GatewayConfig } from '../config.ts';
import { keySecretOf } from './key.ts';
import { bearerOf, workerTokenOf } from './worker.ts';

const COOKIE = 'agora_session';
const SESSION_SECONDS = 30 * 24 * 3600;

export function isToken(candidate: string, token: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(candidate.trim()), digest(token));
}

export function isOperator(request: FastifyRequest, token: string | undefined): boolean {
  if (token === undefined) return (workerTokenOf(request) ?? keySecretOf(request)) === undefined;
  const bearer = bearerOf(request);
  return bearer === undefined ? hasSession(request.server, request.headers.cookie) : isToken(bearer, token);
}

/** Only where there is a token, which signs the cookie. */
export function hasSession(
  server: Pick<FastifyInstance, 'parseCookie' | 'unsignCookie'>,
  cookies = '',
): boolean {
  const session = server.unsignCookie(server.parseCookie(cookies)[COOKIE] ?? '');
  return session.valid && Number(session.value) > Date.now();
}

/** The cookie is its own expiry, signed with the token: any replica can check it, and a new token ends it. */
export function signIn(reply: FastifyReply, config: GatewayConfig): void {
  reply.setCookie(COOKIE, String(Date.now() + SESSION_SECONDS * 1000), {
    signed: true,
    httpOnly: true,
    sameSite: 'strict',
    secure: config.AGORA_PUBLIC_URL?.protocol === 'https:',
    path: '/',
    maxAge: SESSION_SECONDS,
  });
}

export function signOut(reply: FastifyReply): void {
  reply.clearCookie(COOKIE, { path: '/' });
}
