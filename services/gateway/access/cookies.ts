/** The dashboard's two cookies: one for its sign-in, and one that tells its browser from others in the rooms. */
import { randomUUID } from 'node:crypto';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { SESSIONS_BUCKET } from '#contracts';
import type { GatewayConfig } from '../config.ts';

const SESSION = 'agora_session';
const VISITOR = 'agora_visitor';
/** The longest that browsers allow. */
const VISITOR_SECONDS = 400 * 24 * 3600;

type Server = Pick<FastifyInstance, 'parseCookie' | 'unsignCookie'>;

function attributesOf(config: GatewayConfig): object {
  const secure = config.AGORA_PUBLIC_URL?.protocol === 'https:';
  return { httpOnly: true, sameSite: 'strict', secure, path: '/' };
}

/** Only where there is a token. It signs the cookie, so a new token ends every session. */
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

/** It grants nothing, and outlasts a sign-out, so that a browser keeps its names. */
export function visitorIdOf(server: Server, cookies = ''): string | null {
  return server.parseCookie(cookies)[VISITOR] || null;
}

export function renewVisitorCookie(reply: FastifyReply, config: GatewayConfig): void {
  const id = visitorIdOf(reply.server, reply.request.headers.cookie) ?? randomUUID();
  reply.setCookie(VISITOR, id, { ...attributesOf(config), maxAge: VISITOR_SECONDS });
}
