/** Identifies and registers the callers of the services that the gateway proxies to. */
import type { z } from 'zod';
import {
  AGENT_TOKEN_PREFIX,
  accept,
  type Caller,
  type IDENTIFY_CALLER,
  KEY_ID_PREFIX,
  keyNameSchema,
  keyRequestSchema,
  OPERATOR_ID,
  type Result,
  refuse,
  type Scope,
  type StoredKey,
  scopeSchema,
} from '#contracts';
import { delegatorOf, hashOf, networkOf } from '#kit';
import type { Gateway, Server } from '../gateway.ts';
import { REVOKED } from '../keys/ledger.ts';

import type { Rate } from '../keys/shared-rate-limiter.ts';
import { looksLikeKey } from '../keys/store.ts';
import { sessionIdOf, visitorIdOf } from './cookies.ts';
import { isToken } from './credentials.ts';
import { admitKey, checkScope, UNKNOWN_KEY } from './key.ts';

const VISITOR_ID_PREFIX = 'visitor_';

const REGISTRATIONS: Rate = {
  name: 'registrations',
  limit: 5,
  windowMs: 3_600_000,
  rule: 'An address may register 5 times an hour.',
};

export async function identifyCaller(
  server: Server,
  gateway: Gateway,
  { token: given, cookie, isCounted, address }: z.infer<typeof IDENTIFY_CALLER.input>,
): Promise<Result<Caller>> {
  const token = given?.trim();
  if (!token) return identifyVisitor(server, gateway, cookie);
  if (address !== undefined) recordGuess(gateway, token, address);
  return identify(gateway, token, isCounted);
}

/** Identifies a browser by its cookies. Each browser is a separate caller, so that browsers do not share names or whispers. */
async function identifyVisitor(
  server: Server,
  { config, sessions }: Gateway,
  cookie: string | undefined,
): Promise<Result<Caller>> {
  const hasToken = config.AGORA_TOKEN !== undefined;
  const sessionId = hasToken ? sessionIdOf(server, cookie) : null;
  if (hasToken && !(sessionId && (await sessions.isLive(sessionId)))) {
    return refuse(401, 'This needs a key, which the operator makes with `agora key create`.');
  }
  const secret = visitorIdOf(server, cookie) ?? sessionId;
  return accept(keyless(secret ? VISITOR_ID_PREFIX + hashOf(secret).slice(0, 32) : OPERATOR_ID));
}

function keyless(id: string): Caller {
  return { id, isKey: false, name: null, scopes: scopeSchema.options };
}

function callerOf({ id, name, scopes }: StoredKey): Caller {
  return { id, isKey: true, name, scopes };
}

/** Whether this caller may act without a key: the operator, a browser or, only while AGORA_TOKEN is unset, any other token. */
function needsNoKey({ config }: Gateway, callerId: string): boolean {
  return (
    callerId === OPERATOR_ID ||
    callerId.startsWith(VISITOR_ID_PREFIX) ||
    (config.AGORA_TOKEN === undefined && !callerId.startsWith(KEY_ID_PREFIX))
  );
}

/** Counts a token as a guess at AGORA_TOKEN, and throws after too many wrong ones. Keys and services' tokens are exempt. */
function recordGuess({ bus, config, guesses }: Gateway, token: string, address: string): void {
  if (config.AGORA_TOKEN === undefined || looksLikeKey(token) || delegatorOf(bus, token) !== null) return;
  guesses.note(address, token, isToken(token, config.AGORA_TOKEN));
}

async function identify(gateway: Gateway, token: string, isCounted: boolean): Promise<Result<Caller>> {
  const { bus, config, keys } = gateway;
  if (config.AGORA_TOKEN !== undefined && isToken(token, config.AGORA_TOKEN))
    return accept(keyless(OPERATOR_ID));
  if (token.startsWith(AGENT_TOKEN_PREFIX))
    return refuse(401, "A worker's token opens only /mcp and /tasks.");
  const delegator = delegatorOf(bus, token);
  const key = delegator === null ? await keys.bySecret(token) : await keys.byId(delegator);
  if (key) {
    const admitted = await admitKey(gateway, key, isCounted);
    return admitted.ok ? accept(callerOf(key)) : admitted;
  }
  const id = delegator ?? `token_${hashOf(token).slice(0, 32)}`;
  return needsNoKey(gateway, id) ? accept(keyless(id)) : UNKNOWN_KEY;
}

/** Looks up a caller's key and checks its scope. Returns null for a caller that needs no key. */
export async function keyOf(
  gateway: Gateway,
  callerId: string,
  scope: Scope,
): Promise<Result<StoredKey | null>> {
  if (needsNoKey(gateway, callerId)) return accept(null);
  const key = await gateway.keys.byId(callerId);
  if (!key) return refuse(403, UNKNOWN_KEY.problem.detail);
  return key.revoked_at ? REVOKED : checkScope(key, scope);
}

export async function register(
  { config, keys, rates }: Gateway,
  givenName: string,
  address: string,
): Promise<Result<{ caller: Caller; token: string }>> {
  if (config.AGORA_TOKEN !== undefined && !config.AGORA_OPEN_REGISTRATION) {
    return refuse(403, 'Registration is closed. Ask the operator for a key.');
  }
  const name = keyNameSchema.safeParse(givenName);
  if (!name.success) return refuse(400, `name: ${name.error.issues[0]?.message}`);
  const counted = await rates.count(`address.${hashOf(networkOf(address))}`, REGISTRATIONS);
  if (!counted.ok) return counted;
  const minted = await keys.mint(keyRequestSchema.parse({ name: name.data }), 'stranger');
  return minted.ok ? accept({ caller: callerOf(minted.value[0]), token: minted.value[1] }) : minted;
}
