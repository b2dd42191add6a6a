import type { FastifyRequest } from 'fastify';
import { accept, counted, type Result, refuse, type Scope, type StoredKey } from '#contracts';
import type { Gateway } from '../gateway.ts';
import { missionParamsSchema } from '../http/params.ts';
import { valueOrThrow } from '../http/problems.ts';
import { REVOKED } from '../keys/ledger.ts';
import { checkOwner } from '../keys/missions.ts';

export const UNKNOWN_KEY = refuse(401, 'That is not a key. The operator makes one with `agora key create`.');

/** The scope that a key needs to call a route, or null if no key may call the route. */
export function scopeOfRoute(url = ''): Scope | null {
  if (url === '/api/game/start' || url === '/api/game/:id/cancel') return 'play';
  return url === '/api/missions' || url.startsWith('/api/missions/:id') ? 'missions' : null;
}

export async function admitKey(
  { rates }: Gateway,
  key: StoredKey,
  isCounted: boolean,
): Promise<Result<unknown>> {
  if (key.revoked_at) return refuse(401, REVOKED.problem.detail);
  const limit = key.rate_per_minute;
  const rule = `This key may make ${counted(limit, 'request')} a minute.`;
  return isCounted ? rates.count(key.id, { name: 'key_rate', limit, windowMs: 60_000, rule }) : accept(null);
}

export function checkScope(key: StoredKey, scope: Scope | null): Result<StoredKey> {
  if (scope !== null && key.scopes.includes(scope)) return accept(key);
  const needed = scope === null ? 'the operator' : `the scope "${scope}"`;
  return refuse(403, `This needs ${needed}. This key's scopes are: ${key.scopes.join(', ')}.`);
}

/** Returns the key with this secret. Throws if the key is unknown, revoked, over its rate or lacks the scope. */
export async function identifyKey(gateway: Gateway, secret: string, scope: Scope | null): Promise<StoredKey> {
  const key = (await gateway.keys.bySecret(secret)) ?? valueOrThrow<StoredKey>(UNKNOWN_KEY);
  valueOrThrow(await admitKey(gateway, key, true));
  return valueOrThrow(checkScope(key, scope));
}

/** Identifies the key for the request's route. If the path names a mission, the key must own that mission. */
export async function keyForRoute(
  gateway: Gateway,
  request: FastifyRequest,
  secret: string,
): Promise<StoredKey> {
  const scope = scopeOfRoute(request.routeOptions.url);
  const key = await identifyKey(gateway, secret, scope);
  // A malformed id is skipped here, because the route's validation refuses it later.
  const mission = scope === 'missions' ? missionParamsSchema.safeParse(request.params).data : undefined;
  if (mission) valueOrThrow(await checkOwner(gateway, key, mission.id));
  return key;
}
