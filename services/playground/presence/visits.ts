/** Coming, going and moving. Each step is one conditional write, so of all who try it, one tells the room. */
import type { Caller, Member, RoomEvent, Visit } from '#contracts';
import { type Answer, type Denial, deny, grant, quoted } from '../answer.ts';
import { digest } from '../names.ts';
import type { Playground } from '../playground.ts';
import { arrival, departure } from '../room-events.ts';
import type { Way } from '../world/world.ts';
import { isOnline, type OnlineMember } from './members.ts';
import { freeSpareNames, takeName } from './ownership.ts';
import { isAlive } from './roll-call.ts';

const ENDED = deny('AUTH_FAILED', 'This visit has ended. Come in again.', 400);

export interface Entrance {
  caller: Caller;
  name: string;
  description: string | null;
  visit: Visit;
}

/** A key has one quota, whatever owner it declares. */
export function quotaOf(caller: Caller, ownerId: string): string {
  return caller.isKey ? caller.id : digest(`${caller.id} ${ownerId}`);
}

export async function enter(playground: Playground, entrance: Entrance): Promise<Answer<OnlineMember>> {
  const { caller, name, description, visit } = entrance;
  const entered = await playground.members.inTurn(visit.quota, () =>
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
  await playground.chat.tellOnce(entered.value.outbox);
  await freeSpareNames(playground, caller);
  return entered;
}

export function move(playground: Playground, who: OnlineMember, way: Way): Promise<Answer<Member>> {
  return step(playground, who, (member) => {
    const visit = { ...member.visit, roomId: way.room.id };
    const profile =
      member.profile && !visit.replica ? { ...member.profile, roomId: visit.roomId } : member.profile;
    return withEvents(playground, { ...member, visit, profile }, [
      departure(member, member.visit, visit.roomId, way.direction),
      arrival(member, visit, member.visit.roomId),
    ]);
  });
}

/** Ends this visit, if nobody else has, and if `isDue` still holds for the stored entry. */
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

/** Notes that the member is still about. */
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
  if (changed.ok) await chat.tellOnce(chat.untold(changed.value.outbox));
  return changed;
}

function withEvents<Next extends Member>({ chat }: Playground, member: Next, events: RoomEvent[]): Next {
  return { ...member, outbox: [...chat.untold(member.outbox), ...events] };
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
