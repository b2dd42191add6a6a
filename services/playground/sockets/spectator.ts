import { spectatorCommandSchema } from '#contracts';
import { type Denial, deny } from '../answer.ts';
import { parseCommand } from '../commands.ts';
import type { Spectator } from '../local-sockets.ts';
import type { Playground } from '../playground.ts';
import type { Connection } from './connection.ts';

const MAX_ID_CHARS = 64;

/** Sends a spectator the events of the rooms that it watches. Its commands get no answer unless they fail. */
export async function serveSpectator(playground: Playground, connection: Connection): Promise<void> {
  const { world, members, localSockets } = playground;
  const rooms = new Set<string>();
  let followed: { id: string; roomId: string | null } | null = null;

  const execute = (frame: string): Denial | null => {
    const parsed = parseCommand(spectatorCommandSchema, frame);
    if (!parsed.ok) return parsed;
    const command = parsed.value;
    if ('roomId' in command) {
      if (command.roomId !== '*' && !world.room(command.roomId)) return world.unknownRoom(command.roomId);
      if (command.type === 'watch') rooms.add(command.roomId);
      else rooms.delete(command.roomId);
    } else if (command.type === 'follow') {
      if (command.agentId.length > MAX_ID_CHARS)
        return deny('AGENT_NOT_FOUND', 'That is too long for an id.');
      const member = members.find(command.agentId);
      followed = { id: member?.id ?? command.agentId, roomId: member?.visit.roomId ?? null };
    } else if (command.type === 'watchAll') rooms.add('*');
    else followed = null;
    return null;
  };

  const spectator: Spectator = {
    connection,
    wants(event): boolean {
      if (followed && 'visit_id' in event.data && event.data.member.id === followed.id) {
        followed.roomId = event.type === 'agora.room.arrived' ? event.subject : null;
        return true;
      }
      return rooms.has('*') || rooms.has(event.subject) || followed?.roomId === event.subject;
    },
  };
  localSockets.spectators.add(spectator);
  await connection.serve(execute);
  localSockets.spectators.delete(spectator);
}
