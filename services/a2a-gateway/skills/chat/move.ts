import type { Action } from '../../rooms/requests.ts';
import { giveUp } from '../lifecycle.ts';
import type { RequestOf } from '../requests.ts';
import type { Run } from '../run.ts';
import { roomData, roomText } from './format.ts';
import { ChatSession } from './session.ts';

export function join(run: Run, request: RequestOf<'join'>): Promise<void> {
  return describeAfter(run, new ChatSession(run, request), { type: 'go', room: request.room });
}

export function explore(run: Run, { direction, ...profile }: RequestOf<'explore'>): Promise<void> {
  return describeAfter(
    run,
    new ChatSession(run, profile),
    direction ? { type: 'go', direction } : { type: 'look' },
  );
}

async function describeAfter(run: Run, session: ChatSession, action: Action): Promise<void> {
  const scene = await session.perform(action);
  return scene.ok ? session.finish(roomText(scene.value), roomData(scene.value)) : giveUp(run, scene);
}
