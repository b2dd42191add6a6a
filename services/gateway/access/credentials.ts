/** Reads the three kinds of bearer token from a request: the operator's token, a key, and a worker's token. */
import type { FastifyRequest } from 'fastify';
import { AGENT_TOKEN_PREFIX } from '#contracts';
import { hashOf, isSameSecret } from '#kit';
import { looksLikeKey } from '../keys/store.ts';

/** The request's bearer token. It parses as loosely as any proxied service does, so no guess escapes the guess limit. */
export function bearerOf(request: FastifyRequest): string | undefined {
  return /^Bearer\s+(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

export function keySecretOf(request: FastifyRequest): string | undefined {
  const bearer = bearerOf(request)?.trim();
  return bearer && looksLikeKey(bearer) ? bearer : undefined;
}

export function workerTokenOf(request: FastifyRequest): string | undefined {
  const bearer = bearerOf(request)?.trim();
  return bearer?.startsWith(AGENT_TOKEN_PREFIX) ? bearer : undefined;
}

/** Whether `candidate` is the token. It compares hashes, so that the time taken does not reveal the token's length. */
export function isToken(candidate: string, token: string): boolean {
  return isSameSecret(hashOf(candidate.trim()), hashOf(token));
}

export function isOperator(request: FastifyRequest, token: string | undefined): boolean {
  if (token === undefined) return (workerTokenOf(request) ?? keySecretOf(request)) === undefined;
  const bearer = bearerOf(request);
  return bearer === undefined ? request.sessionId !== null : isToken(bearer, token);
}
