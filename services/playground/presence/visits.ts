/** Entering, leaving and changing rooms. Each step is one compare-and-set write, so the room is told of it only once. */
import { randomUUID } from 'node:crypto';
import type { Caller, Member, RoomEvent, Visit } from '#contracts';
import { type Answer, type Denial, deny, grant, quoted } from '../answer.ts';
import { digest } from '../names.ts';
import type { Playground } from '../playground.ts';
import { arrival, departure } from '../room-events.ts';
import type { Destination } from '../world/world.ts';
import { isAlive } from './liveness.ts';
import { isOnline, type OnlineMember } from './members.ts';
import { freeSpareNames, takeName } from './ownership.ts';

const ENDED = deny('AUTH_FAILED', 'This visit has ended. Come in again.', 400);

export interface EnterRequest {
  caller: Caller;
  name: string;
  description: string | null;
  visit: Visit;
}

/** The id under which a caller's connections are counted. A key has just one, whatever `ownerId` it declares. */
export function quotaOf(caller: Caller, ownerId: string): string {
  return caller.isKey ? caller.id : digest(`${caller.id} ${ownerId}`);
}

/** A new visit. `replica` is the one that holds the member's socket, or null for a visit over REST. */
export function newVisit(roomId: string, replica: string | null, quota: string): Visit {
  return { id: randomUUID(), roomId, replica, quota, connectedAt: new Date().toISOString() };
}

export async function enter(playground: Playground, request: EnterRequest): Promise<Answer<OnlineMember>> {
  const { caller, name, description, visit } = request;
  const entered = await playground.members.serially(visit.quota, () =>
    playground.members.change(name, async (current): Promise<Answer<OnlineMember>> => {
      const owned = await takeName(playground, caller, name, current);
      if (!owned.ok) return owned;
      const before = owned.value;
      if (before.visit && (await isAlive(playground, before.visit))) {
        return deny('ALREADY_CONNECTED', `${quoted(before.name)} is online already.`);
      }
      const full = await checkQuota(playground, visit.quota, caller);
      if (full) return full;
      const member = { ...before, name, description, visit };
      const overdue = before.visit ? [departure(before, before.visit, null, null)] : [];
      return grant(withEvents(playground, member, [...overdue, arrival(member, visit, null)]));
    }),
  );
  if (!entered.ok) return entered;
  await playground.chat.publishOnce(entered.value.outbox);
  await freeSpareNames(playground, caller);
  return entered;
}

export function move(
  playground: Playground,
  who: OnlineMember,
  destination: Destination,
): Promise<Answer<Member>> {
  return step(playground, who, (member) => {
    const visit = { ...member.visit, roomId: destination.room.id };
    const profile =
      member.profile && !visit.replica ? { ...member.profile, roomId: visit.roomId } : member.profile;
    return withEvents(playground, { ...member, visit, profile }, [
      departure(member, member.visit, visit.roomId, destination.direction),
      arrival(member, visit, member.visit.roomId),
    ]);
  });
}

/** Ends the visit, unless it has ended already or `isDue` is false for the stored member. */
export async function leave(
  playground: Playground,
  who: Pick<OnlineMember, 'name' | 'visit'>,
  isDue: (member: Member) => boolean = () => true,
): Promise<void> {
  await step(playground, who, (member) =>
    isDue(member)
      ? withEvents(playground, { ...member, visit: null }, [departure(member, member.visit, null, null)])
      : member,
  );
}

/** Renews the member's `usedAt`. */
export async function touch(playground: Playground, who: OnlineMember): Promise<void> {
  await step(playground, who, (member) => ({ ...member }));
}

async function step(
  { members, chat }: Playground,
  who: Pick<OnlineMember, 'name' | 'visit'>,
  next: (member: OnlineMember) => Member,
): Promise<Answer<Member>> {
  const changed = await members.change(who.name, (current) =>
    isOnline(current) && current.visit.id === who.visit.id ? grant(next(current)) : ENDED,
  );
  if (changed.ok) await chat.publishOnce(chat.unpublished(changed.value.outbox));
  return changed;
}

function withEvents<Next extends Member>({ chat }: Playground, member: Next, events: RoomEvent[]): Next {
  return { ...member, outbox: [...chat.unpublished(member.outbox), ...events] };
}

async function checkQuota(playground: Playground, quota: string, caller: Caller): Promise<Denial | null> {
  const { maxVisitsPerOwner } = playground.limits;
  const visits = playground.members.online().filter(({ visit }) => visit.quota === quota);
  if (visits.length < maxVisitsPerOwner) return null;
  const alive = await Promise.all(visits.map(({ visit }) => isAlive(playground, visit)));
  if (alive.filter(Boolean).length < maxVisitsPerOwner) return null;
  const whose = caller.isKey ? 'key' : 'ownerId';
  return deny('RATE_LIMITED', `This ${whose} has ${maxVisitsPerOwner} connections already. Close one first.`);
}
