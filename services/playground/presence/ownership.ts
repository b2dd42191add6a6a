/** A name belongs to the caller that first used it, until that is revoked. */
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

/** The caller's member of this name, which is new if the name is free. */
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

/** Whether a stranger may have this name. */
export async function isVacant({ bus }: Playground, current: Member | null): Promise<boolean> {
  return !current || (!current.visit && (await isRevoked(bus, current.callerId)));
}

/** As `ownedBy`, but a revoked caller's name passes on, to a member with a new id. So a key can be replaced. */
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

/** Frees the caller's least recently used names, down to its bound. A key keeps the name that it has over REST. */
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
