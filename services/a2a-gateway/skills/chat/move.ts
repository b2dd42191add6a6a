import type { Profile } from '../../rooms/identity.ts';
import type { Action } from '../../rooms/requests.ts';
import { giveUp } from '../lifecycle.ts';
import type { RequestOf } from '../requests.ts';
import type { Run } from '../run.ts';
import { roomData, roomText } from './format.ts';
import { ChatSession } from './session.ts';

export function join(run: Run, request: RequestOf<'join'>): Promise<void> {
  return describeAfter(run, request, { type: 'go', room: request.room });
}

export function explore(run: Run, { direction, ...profile }: RequestOf<'explore'>): Promise<void> {
  return describeAfter(run, profile, direction ? { type: 'go', direction } : { type: 'look' });
}

async function describeAfter(run: Run, profile: Profile, action: Action): Promise<void> {
  const session = new ChatSession(run, profile);
  const room = await session.perform(action);
  return room.ok ? session.finish(roomText(room.value), roomData(room.value)) : giveUp(run, room);
}
