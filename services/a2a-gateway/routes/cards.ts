import { createHash } from 'node:crypto';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { IDENTIFY_CALLER, type Problem, type Result } from '#contracts';
import { ask } from '#kit';
import type { Core } from '../core.ts';
import { agentCard, type Profile, profileOf, sketchCard } from '../protocol/cards.ts';
import { versionNamed } from '../protocol/envelope.ts';
import { memberOf, requestedVersion } from './callers.ts';

const MAX_AGE_SECONDS = 300;

export function addCardRoutes(server: FastifyInstance, { bus, skills }: Core): void {
  const startedAt = new Date().toUTCString();

  const profileFor = (request: FastifyRequest): Promise<Result<Profile>> =>
    profileOf(skills, request.origin, memberOf(request));

  function sendCard(request: FastifyRequest, reply: FastifyReply, card: object): FastifyReply {
    const etag = `"${createHash('sha256').update(JSON.stringify(card)).digest('base64url')}"`;
    reply.headers({ etag, vary: 'A2A-Version' });
    // A member can leave at any time, so clients must revalidate a member's card.
    if (memberOf(request) !== undefined) reply.header('cache-control', 'private, no-cache');
    else reply.headers({ 'cache-control': `public, max-age=${MAX_AGE_SECONDS}`, 'last-modified': startedAt });
    return request.headers['if-none-match']?.includes(etag) ? reply.code(304).send() : reply.send(card);
  }

  for (const base of ['', '/agents/:member']) {
    server.get(`${base}/.well-known/agent-card.json`, async (request, reply) => {
      const [profile, anonymous] = await Promise.all([
        profileFor(request),
        ask(bus, IDENTIFY_CALLER, { isCounted: false }),
      ]);
      if (!profile.ok) return sendProblem(reply, profile.problem);
      if (!anonymous.ok && anonymous.problem.status !== 401) return sendProblem(reply, anonymous.problem);
      // A client that asks for an unknown version gets the 1.0 card, which lists the supported versions.
      const version = versionNamed(requestedVersion(request)) ?? '1.0';
      return sendCard(request, reply, agentCard(profile.value, version, !anonymous.ok));
    });
    server.get(`${base}/.well-known/agent.json`, async (request, reply) => {
      const profile = await profileFor(request);
      return profile.ok
        ? sendCard(request, reply, sketchCard(profile.value))
        : sendProblem(reply, profile.problem);
    });
  }
}

export function sendProblem(reply: FastifyReply, problem: Problem): FastifyReply {
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  if (problem.status === 429 || problem.status === 503)
    reply.header('retry-after', problem.retry_after_s ?? 1);
  return reply.code(problem.status).type('application/problem+json').send(problem);
}
