import type { FastifyRequest } from 'fastify';
import { type Caller, IDENTIFY_CALLER, type Result, refuse } from '#contracts';
import { ask, type Bus } from '#kit';

/** Identifies the caller by bearer token only. Accepting cookies would allow cross-site request forgery. */
export async function identify(
  bus: Bus,
  { headers }: FastifyRequest,
  isCounted: boolean,
): Promise<Result<Caller>> {
  const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
  const caller = await ask(bus, IDENTIFY_CALLER, { token, isCounted });
  return !caller.ok && caller.problem.status === 400 ? refuse(401, 'That token is not a key.') : caller;
}

export function requestedVersion({ headers, query }: FastifyRequest): string {
  return String(headers['a2a-version'] ?? (query as Record<string, unknown>)['A2A-Version'] ?? '').trim();
}

export function memberOf({ params }: FastifyRequest): string | undefined {
  return (params as { member?: string }).member;
}
