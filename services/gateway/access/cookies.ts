/** The dashboard's two cookies: the sign-in session, and a visitor id that identifies the browser in the rooms. */
import { randomUUID } from 'node:crypto';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { SESSIONS_BUCKET } from '#contracts';
import type { GatewayConfig } from '../config.ts';

const SESSION = 'agora_session';
const VISITOR = 'agora_visitor';
/** How long the visitor cookie lasts: 400 days, the longest that browsers allow. */
const VISITOR_SECONDS = 400 * 24 * 3600;

type Server = Pick<FastifyInstance, 'parseCookie' | 'unsignCookie'>;

function attributesOf(config: GatewayConfig): object {
  const secure = config.AGORA_PUBLIC_URL?.protocol === 'https:';
  return { httpOnly: true, sameSite: 'strict', secure, path: '/' };
}

/**
 * The session cookie's id, or null if it is missing or forged. Call this only when AGORA_TOKEN is set: the token signs
 * the cookie, so changing the token ends every session.
 */
export function sessionIdOf(server: Server, cookies = ''): string | null {
  return server.unsignCookie(server.parseCookie(cookies)[SESSION] ?? '').value;
}

export function setSessionCookie(reply: FastifyReply, config: GatewayConfig, id: string): void {
  reply.setCookie(SESSION, id, {
    ...attributesOf(config),
    signed: true,
    maxAge: SESSIONS_BUCKET.ttlMs / 1000,
  });
}

export function clearSessionCookie(reply: FastifyReply): void {
  reply.clearCookie(SESSION, { path: '/' });
}

/** The visitor cookie's id, or null. It gives no access, and survives a sign-out so that a browser keeps its room names. */
export function visitorIdOf(server: Server, cookies = ''): string | null {
  return server.parseCookie(cookies)[VISITOR] || null;
}

export function renewVisitorCookie(reply: FastifyReply, config: GatewayConfig): void {
  const id = visitorIdOf(reply.server, reply.request.headers.cookie) ?? randomUUID();
  reply.setCookie(VISITOR, id, { ...attributesOf(config), maxAge: VISITOR_SECONDS });
}
