/** Answers that are read from memory, the same over a socket and over REST. */
import type { MemberView, PlaygroundEvent, RoomView } from '#contracts';
import type { Playground } from './playground.ts';
import { memberView } from './room-events.ts';
import type { Room } from './world/world.ts';

const RECENT_IN_A_LOOK = 10;

export function roomView({ id, name, description }: Room): RoomView {
  return { id, name, description };
}

export function membersIn({ members }: Playground, roomId: string): MemberView[] {
  return members
    .online()
    .filter(({ visit }) => visit.roomId === roomId)
    .map((member) => memberView(member, member.visit.connectedAt));
}

export function everyone({ members }: Playground): (MemberView & { roomId: string })[] {
  return members
    .online()
    .map((member) => ({ ...memberView(member, member.visit.connectedAt), roomId: member.visit.roomId }));
}

export function look(playground: Playground, room: Room, selfId: string): PlaygroundEvent {
  return {
    type: 'room',
    room: roomView(room),
    agents: membersIn(playground, room.id).filter(({ id }) => id !== selfId),
    exits: room.exits,
    recent: playground.chat.recent(room.id, RECENT_IN_A_LOOK),
  };
}

export function roomCounts({
  world,
  members,
}: Playground): { id: string; name: string; agentCount: number }[] {
  const online = members.online();
  return world.rooms.map(({ id, name }) => ({
    id,
    name,
    agentCount: online.filter(({ visit }) => visit.roomId === id).length,
  }));
}
