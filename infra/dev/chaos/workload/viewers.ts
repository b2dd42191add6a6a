import { childController } from '#kit';
import { followStream } from '../../../cli/api/follow-stream.ts';
import type { Viewing } from '../journal.ts';
import type { Scene } from './scene.ts';

type Frame = Viewing['frames'][number];
type Subject = Pick<Viewing, 'kind' | 'id'>;

const FRAMES_BEFORE_LEAVING = [2, 30] as const;

/** Follows a stream to its end with two viewers, and tells `onFrame` what the first of them sees. */
export async function watch(
  scene: Scene,
  subject: Subject,
  onFrame: (frame: Frame) => Promise<void>,
): Promise<void> {
  // One that stays shows a stream that has gone dead, and one that keeps leaving shows a wrong resumption.
  await Promise.all([
    view(scene, subject, () => Number.POSITIVE_INFINITY, onFrame),
    view(scene, subject, (resumes) => (resumes === 0 ? 1 : scene.random.between(...FRAMES_BEFORE_LEAVING))),
  ]);
}

async function view(
  { gateways, journal, signal }: Scene,
  { kind, id }: Subject,
  framesToStay: (resumes: number) => number,
  onFrame?: (frame: Frame) => Promise<void>,
): Promise<void> {
  const viewing: Viewing = { kind, id, frames: [], resumes: 0, isOver: false };
  journal.viewings.push(viewing);
  const route = `/api/${kind === 'match' ? 'game' : 'missions'}/${id}/stream`;
  for (let path = route; !viewing.isOver; ) {
    const visit = childController(signal);
    const options = { signal: visit.signal, onConnection: () => {}, maxOutageMs: Number.POSITIVE_INFINITY };
    let framesLeft = framesToStay(viewing.resumes);
    for await (const message of followStream(gateways, { path, remedy: '' }, options)) {
      const frame = { event: message.event ?? 'message', data: JSON.parse(message.data) };
      viewing.frames.push(frame);
      await onFrame?.(frame);
      path = `${route}?after=${message.id}`;
      if (--framesLeft === 0) break;
    }
    visit.abort();
    // Otherwise the gateway has said that nothing is left.
    if (framesLeft === 0) viewing.resumes++;
    else viewing.isOver = true;
  }
}
