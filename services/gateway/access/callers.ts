/** Tells the services behind the gateway who calls them, and starts what a caller may start. */
import {
  AGENT_TOKEN_PREFIX,
  accept,
  type Caller,
  IDENTIFY_CALLER,
  KEY_ID_PREFIX,
  keyNameSchema,
  keyRequestSchema,
  MAY_PLAY_ON,
  OPERATOR_ID,
  REGISTER_CALLER,
  type RequestSpec,
  type Result,
  refuse,
  type Scope,
  START_MATCH_FOR,
  START_MISSION_FOR,
  type StoredKey,
  scopeSchema,
} from '#contracts';
import { delegatorOf, networkOf, respond } from '#kit';
import type { Gateway, Server } from '../gateway.ts';
import { ProblemError } from '../http/problems.ts';
import { REVOKED } from '../keys/ledger.ts';
import { mayPlayOn, startMatch } from '../keys/matches.ts';
import { startMission } from '../keys/missions.ts';
import type { Rate } from '../keys/shared-rate-limiter.ts';
import { hashOf, looksLikeKey } from '../keys/store.ts';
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

export async function answerForCallers(server: Server, gateway: Gateway): Promise<void> {
  const serve = <Input, Output>(
    spec: RequestSpec<Input, Output>,
    handler: (input: Input) => Promise<Result<Output>>,
  ): Promise<void> =>
    respond(gateway.bus, spec, gateway.signal, (input) =>
      handler(input).catch((error: unknown) =>
        error instanceof ProblemError ? { ok: false, problem: error.problem } : Promise.reject(error),
      ),
    );
  const serveFor = <Input extends { callerId: string }, Output>(
    spec: RequestSpec<Input, Output>,
    scope: Scope,
    handler: (key: StoredKey | null, input: Input) => Promise<Result<Output>>,
  ): Promise<void> =>
    serve(spec, async (input) => {
      const key = await keyOf(gateway, input.callerId, scope);
      return key.ok ? handler(key.value, input) : key;
    });

  await Promise.all([
    serve(IDENTIFY_CALLER, async ({ token, cookie, isCounted, address }) => {
      if (token?.trim() && address !== undefined) recordGuess(gateway, token.trim(), address);
      if (token?.trim()) return identify(gateway, token.trim(), isCounted);
      return identifyVisitor(server, gateway, cookie);
    }),
    serve(REGISTER_CALLER, ({ name, address }) => register(gateway, name, address)),
    serveFor(START_MATCH_FOR, 'play', (key, { match_id, request }) =>
      startMatch(gateway, key, match_id, request, { over_a2a: true }),
    ),
    serveFor(MAY_PLAY_ON, 'play', async (key, { match_id }) =>
      key ? mayPlayOn(gateway, key, match_id) : accept(null),
    ),
    serveFor(START_MISSION_FOR, 'missions', (key, { callerId, ...mission }) =>
      startMission(gateway, key, { ...mission, owner: callerId }),
    ),
  ]);
}

/** Each browser is a caller of its own, so that its names and whispers are not another's. */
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

/** A caller that any token made is one no longer once AGORA_TOKEN is set. */
function needsNoKey({ config }: Gateway, callerId: string): boolean {
  return (
    callerId === OPERATOR_ID ||
    callerId.startsWith(VISITOR_ID_PREFIX) ||
    (config.AGORA_TOKEN === undefined && !callerId.startsWith(KEY_ID_PREFIX))
  );
}

/** Throws once the address has guessed too often. Keys, and our own services' tokens, are no guesses. */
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

/** Null for a caller that needs none. */
async function keyOf(gateway: Gateway, callerId: string, scope: Scope): Promise<Result<StoredKey | null>> {
  if (needsNoKey(gateway, callerId)) return accept(null);
  const key = await gateway.keys.byId(callerId);
  if (!key) return refuse(403, UNKNOWN_KEY.problem.detail);
  return key.revoked_at ? REVOKED : checkScope(key, scope);
}

async function register(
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
