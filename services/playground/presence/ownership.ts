/** A name belongs to the caller that first used it, until that caller's key or token is revoked. */
import { randomUUID } from 'node:crypto';
import type { Caller, Member } from '#contracts';
import { type Answer, type Denial, deny, grant, quoted } from '../answer.ts';
import { isRevoked } from '../callers.ts';
import type { Playground } from '../playground.ts';

export function nameTaken(name: string): Denial {
  return deny(
    'AUTH_FAILED',
    `The name ${quoted(name)} belongs to another key, token or browser. Choose another.`,
    409,
  );
}

/** The caller's member with this name, newly made if the name is free. Refuses another caller's name. */
export function ownedBy(caller: Caller, name: string, current: Member | null): Answer<Member> {
  if (current) return current.callerId === caller.id ? grant(current) : nameTaken(name);
  const now = new Date().toISOString();
  return grant({
    version: 1,
    id: randomUUID(),
    name,
    description: null,
    callerId: caller.id,
    isKey: caller.isKey,
    createdAt: now,
    usedAt: now,
    profile: null,
    visit: null,
    outbox: [],
  });
}

/** Whether another caller may take the name: it is unused, or its owner is offline and revoked. */
export async function isVacant({ bus }: Playground, current: Member | null): Promise<boolean> {
  return !current || (!current.visit && (await isRevoked(bus, current.callerId)));
}

/** Like `ownedBy`, but also takes over a revoked caller's name, under a new member id. This lets a key be replaced. */
export async function takeName(
  playground: Playground,
  caller: Caller,
  name: string,
  current: Member | null,
): Promise<Answer<Member>> {
  const passesOn = current && current.callerId !== caller.id && (await isVacant(playground, current));
  const owned = ownedBy(caller, name, passesOn ? null : current);
  return passesOn && owned.ok ? grant({ ...owned.value, outbox: current.outbox }) : owned;
}

/** Frees the caller's least recently used names until it is within its limit. A key's REST name is never freed. */
export async function freeSpareNames({ members, limits }: Playground, caller: Caller): Promise<void> {
  const held = members
    .all()
    .filter(({ callerId, isKey }) => (caller.isKey ? callerId === caller.id : !isKey));
  const excess = held.length - (caller.isKey ? limits.maxNamesPerKey : limits.maxSharedNames);
  if (excess <= 0) return;
  const spare = held
    .filter(({ visit, profile, isKey }) => !visit && !(profile && isKey))
    .sort((a, b) => Date.parse(a.usedAt) - Date.parse(b.usedAt));
  for (const member of spare.slice(0, excess)) await members.free(member);
}
