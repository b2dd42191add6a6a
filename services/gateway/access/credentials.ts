import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { keySecretOf } from './key.ts';
import { bearerOf, workerTokenOf } from './worker.ts';

export function isToken(candidate: string, token: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(candidate.trim()), digest(token));
}

export function isOperator(request: FastifyRequest, token: string | undefined): boolean {
  if (token === undefined) return (workerTokenOf(request) ?? keySecretOf(request)) === undefined;
  const bearer = bearerOf(request);
  return bearer === undefined ? request.sessionId !== null : isToken(bearer, token);
}
