/** Looks up room members, for their agent cards. */
import { randomUUID } from 'node:crypto';
import { type Result, refuse, worldViewSchema } from '#contracts';
import { memberNamed } from './actions.ts';
import type { Playground } from './client/playground.ts';
import { identityOf } from './identity.ts';
import type { FoundMember } from './requests.ts';
import type { Rooms } from './rooms.ts';

const READ_WITHIN_MS = 5000;

/** A chat server other than Agora's own lists its members only to other members, so Agora signs in with this identity. */
const DIRECTORY_IDENTITY = identityOf({ id: 'a2a-directory', name: 'Agora' }, '', {
  description: 'Looks members up for their A2A cards.',
});

export async function findMember(rooms: Rooms, name: string): Promise<Result<FoundMember>> {
  if (rooms.playground.isOurs) return findInWorld(rooms.playground, name);
  const snapshot = await rooms.perform(DIRECTORY_IDENTITY, randomUUID(), { type: 'find', name });
  return snapshot.ok ? memberNamed(snapshot.value.found ? [snapshot.value.found] : [], name) : snapshot;
}

async function findInWorld(playground: Playground, name: string): Promise<Result<FoundMember>> {
  const endpoint = await playground.endpoint('/api/rooms');
  if (!endpoint.ok) return endpoint;
  const { url, headers } = endpoint.value;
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
