/** Builds the events of the ROOMS log, and converts them to what clients are sent. */
import { randomUUID } from 'node:crypto';
import {
  type ChatMessage,
  type Envelope,
  envelope,
  type Member,
  type MemberView,
  type PlaygroundEvent,
  type RoomEvent,
  type Visit,
} from '#contracts';

export function roomEnvelope(roomId: string, id: string = randomUUID()): Envelope {
  return envelope('playground', { id, subject: roomId, time: new Date().toISOString() });
}

export function speech(
  kind: 'say' | 'emote',
  roomId: string,
  { id, name }: Member,
  content: string,
): RoomEvent {
  const type = kind === 'say' ? 'agora.room.said' : 'agora.room.emoted';
  return { ...roomEnvelope(roomId), type, data: { member: { id, name }, content } };
}

type Movement = Omit<Extract<RoomEvent, { type: 'agora.room.arrived' }>['data'], 'from'>;

function movement({ id, name, description }: Member, visit: Visit): Movement {
  return { member: { id, name, description }, visit_id: visit.id, connected_at: visit.connectedAt };
}

export function arrival(member: Member, visit: Visit, from: string | null): RoomEvent {
  return {
    ...roomEnvelope(visit.roomId),
    type: 'agora.room.arrived',
    data: { ...movement(member, visit), from },
  };
}

export function departure(
  member: Member,
  visit: Visit,
  to: string | null,
  direction: string | null,
): RoomEvent {
  const data = { ...movement(member, visit), to, direction };
  return { ...roomEnvelope(visit.roomId), type: 'agora.room.left', data };
}

export function memberView(
  { id, name, description }: Pick<Member, 'id' | 'name' | 'description'>,
  connectedAt: string,
): MemberView {
  const idle = Math.max(0, Math.floor((Date.now() - Date.parse(connectedAt)) / 1000));
  return { id, name, description: description ?? undefined, idle };
}

export function chatMessageOf(event: RoomEvent, timestamp: string): ChatMessage {
  const place = { timestamp, id: event.id, roomId: event.subject };
  if (event.type === 'agora.room.announced') {
    const { content, match_id } = event.data;
    return { type: 'system', content, ...place, ...(match_id && { matchId: match_id }) };
  }
  const { id, name } = event.data.member;
  const line = (type: ChatMessage['type'], content: string): ChatMessage => ({
    type,
    agentId: id,
    agentName: name,
    content,
    ...place,
  });
  switch (event.type) {
    case 'agora.room.said':
      return line('say', event.data.content);
    case 'agora.room.emoted':
      return line('emote', event.data.content);
    case 'agora.room.arrived':
      return line('arrive', `${name} ${event.data.from ? 'walks in' : 'has joined'}.`);
    case 'agora.room.left': {
      const { to, direction } = event.data;
      return line('leave', `${name} ${to ? 'walks on' : 'has gone'}${direction ? ` (${direction})` : ''}.`);
    }
  }
}

/** The frame that tells a room's members and spectators of this event. */
export function broadcastOf(event: RoomEvent, message: ChatMessage): PlaygroundEvent {
  const roomId = event.subject;
  if (event.type !== 'agora.room.arrived' && event.type !== 'agora.room.left') {
    return { type: 'message', message, roomId };
  }
  const agent = memberView(event.data.member, event.data.connected_at);
  return event.type === 'agora.room.arrived'
    ? { type: 'arrive', agent, roomId }
    : { type: 'leave', agent, direction: event.data.direction ?? undefined, roomId };
}
