/** What anyone may see without a key. */
import type { FastifyInstance } from 'fastify';
import type { Playground } from '../playground.ts';
import { membersIn, roomView } from '../views.ts';
import { sendDenial } from './route.ts';

const RECENT_IN_A_ROOM = 50;

type InRoom = { Params: { id: string } };

export function worldRoutes(server: FastifyInstance, playground: Playground): void {
  const { world, chat } = playground;

  server.get('/api/rooms', async () => ({
    start: world.start.id,
    rooms: world.rooms.map((room) => {
      const agents = membersIn(playground, room.id);
      return { ...roomView(room), exits: room.exits, agents, agentCount: agents.length };
    }),
  }));

  server.get<InRoom>('/api/rooms/:id', async ({ params: { id } }, reply) => {
    const room = world.room(id);
    if (!room) return sendDenial(reply, world.unknownRoom(id));
    const recentMessages = chat.recent(id, RECENT_IN_A_ROOM);
    return { room: roomView(room), agents: membersIn(playground, id), exits: room.exits, recentMessages };
  });

  server.get<InRoom>('/api/rooms/:id/messages', async ({ params: { id } }, reply) =>
    world.room(id) ? chat.recent(id) : sendDenial(reply, world.unknownRoom(id)),
  );
}
