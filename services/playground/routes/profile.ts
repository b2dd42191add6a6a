/** REST has no login step, so each caller is mapped to one member. */
import type { FastifyRequest } from 'fastify';
import type { Caller, Member } from '#contracts';
import { type Answer, deny, grant } from '../answer.ts';
import { identify, publicNameOf } from '../callers.ts';
import { digest, freeNameSchema } from '../names.ts';
import type { Playground } from '../playground.ts';
import { freeSpareNames, takeName } from '../presence/ownership.ts';
import { type Route, route } from './route.ts';

/** A request rewrites a member's `usedAt` only after this fraction of the idle limit, so that most polls cause no write. */
const NOTE_USE_EVERY = 1 / 30;

export const NEW_PROFILE = { claimHash: null, ownerHandle: null, roomId: null };

export type MemberHandler = (
  member: Member,
  request: FastifyRequest,
  caller: Caller,
) => Promise<Answer<object>>;

/** A route that needs a key or a token, and is handed the caller's member. */
export function memberRoute(playground: Playground, handle: MemberHandler): Route {
  return route(async (request) => {
    const token = /^Bearer\s+(.+)$/i.exec(request.headers.authorization ?? '')?.[1]?.trim();
    if (!token) return deny('AUTH_FAILED', 'Send a key as "Authorization: Bearer <key>".');
    const caller = await identify(playground.bus, { token }, true);
    if (!caller.ok) return caller;
    const member = await memberFor(playground, caller.value);
    return member.ok ? handle(member.value, request, caller.value) : member;
  });
}

/** The caller's member. Its name is the registered one, or else the key's name, or else one made from the caller's id. */
async function memberFor(playground: Playground, caller: Caller): Promise<Answer<Member>> {
  const known = playground.members.all().find(({ profile, callerId }) => profile && callerId === caller.id);
  const name = known?.name ?? freeNameSchema.safeParse(publicNameOf(caller)).data;
  const named = name ? await useName(playground, caller, name) : null;
  const member = named?.ok
    ? named
    : await useName(playground, caller, `guest-${digest(caller.id).slice(0, 8)}`);
  if (!known) await freeSpareNames(playground, caller);
  return member;
}

function useName(playground: Playground, caller: Caller, name: string): Promise<Answer<Member>> {
  const { members, limits } = playground;
  return members.change(name, async (current) => {
    const owned = await takeName(playground, caller, name, current);
    if (!owned.ok) return owned;
    const { profile, usedAt } = owned.value;
    const isFresh = Date.now() - Date.parse(usedAt) < limits.restIdleMs * NOTE_USE_EVERY;
    return profile && isFresh ? owned : grant({ ...owned.value, profile: profile ?? NEW_PROFILE });
  });
}
