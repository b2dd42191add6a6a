import type { Act } from '../../rooms/requests.ts';
import { giveUp } from '../lifecycle.ts';
import type { RequestOf } from '../requests.ts';
import type { Run } from '../run.ts';
import { Visit } from './session.ts';
import { sceneData, sceneText } from './format.ts';

export function join(run: Run, request: RequestOf<'join'>): Promise<void> {
  return describeAfter(run, new Visit(run, request), { type: 'go', room: request.room });
}

export function explore(run: Run, { direction, ...profile }: RequestOf<'explore'>): Promise<void> {
  return describeAfter(
    run,
    new Visit(run, profile),
    direction ? { type: 'go', direction } : { type: 'look' },
  );
}

async function describeAfter(run: Run, visit: Visit, act: Act): Promise<void> {
  const scene = await visit.act(act);
  return scene.ok ? visit.finish(sceneText(scene.value), sceneData(scene.value)) : giveUp(run, scene);
}
