/** Who is in the rooms, for members' cards. */
import { randomUUID } from 'node:crypto';
import { type Result, refuse, worldViewSchema } from '#contracts';
import { memberNamed } from './actions.ts';
import type { Found } from './requests.ts';
import type { Rooms } from './rooms.ts';
import type { Venue } from './client/playground.ts';
import { visitorOf } from './visitor.ts';

const READ_WITHIN_MS = 5000;

/** Another Playground tells only its members who is there, so Agora visits it under its own name. */
const CLERK = visitorOf({ id: 'a2a-directory', name: 'Agora' }, '', {
  description: 'Looks members up for their A2A cards.',
});

export async function findMember(rooms: Rooms, name: string): Promise<Result<Found>> {
  if (rooms.venue.isOurs) return findInWorld(rooms.venue, name);
  const scene = await rooms.act(CLERK, randomUUID(), { type: 'find', name });
  return scene.ok ? memberNamed(scene.value.found ? [scene.value.found] : [], name) : scene;
}

async function findInWorld(venue: Venue, name: string): Promise<Result<Found>> {
  const door = await venue.door('/api/rooms');
  if (!door.ok) return door;
  const { url, headers } = door.value;
  const body = await fetch(url, { headers, signal: AbortSignal.timeout(READ_WITHIN_MS) })
    .then((response) => response.json())
    .catch(() => null);
  const world = worldViewSchema.safeParse(body);
  if (!world.success) return refuse(503, 'The playground service did not say who is in the rooms.');
  const members = world.data.rooms.flatMap(({ id, agents }) =>
    agents.map((each) => ({ ...each, roomId: id })),
  );
  return memberNamed(members, name);
}
