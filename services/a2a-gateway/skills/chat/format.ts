/** Formats rooms and chat messages for the caller. */
import type { ChatMessage } from '#contracts';
import type { RoomSnapshot } from '../../rooms/requests.ts';

/** Indents continuation lines, so that a member cannot forge a line that appears to come from someone else. */
export function lineOf({ type, agentName, content }: ChatMessage): string {
  const text = content.replace(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/g, '\n    ');
  if (type === 'emote') return `* ${agentName} ${text}`;
  if (type === 'whisper') return `${agentName} (whispering): ${text}`;
  return type === 'say' ? `${agentName}: ${text}` : `[${text}]`;
}

export function dataOf({ type, agentName, content, timestamp }: ChatMessage): object {
  return { type, from: agentName ?? null, text: content, timestamp };
}

export function locationOf({ name, room }: RoomSnapshot): object {
  return { name, room: room.id };
}

export function roomText({ name, room, others, exits }: RoomSnapshot): string {
  const ways = exits.map(({ direction, targetRoomId }) => `${direction} (${targetRoomId})`);
  return [
    `You are ${name}, in ${room.name} (${room.id}).`,
    room.description,
    others.length > 0
      ? `Also here: ${others.map((other) => other.name).join(', ')}.`
      : 'Nobody else is here.',
    `Exits: ${ways.join(', ') || 'none'}.`,
  ].join('\n');
}

export function roomData(snapshot: RoomSnapshot): object {
  const { room, exits, others } = snapshot;
  return {
    ...locationOf(snapshot),
    title: room.name,
    description: room.description,
    exits,
    members: others.map(({ name, description }) => ({ name, description: description ?? null })),
  };
}
