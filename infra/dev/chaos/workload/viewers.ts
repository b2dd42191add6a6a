import { childController } from '#kit';
import { followStream } from '../../../cli/api/follow-stream.ts';
import type { Viewing } from '../journal.ts';
import type { ClientContext } from './context.ts';

type Frame = Viewing['frames'][number];
type Subject = Pick<Viewing, 'kind' | 'id'>;

const FRAMES_BEFORE_LEAVING = [2, 30] as const;

/** Follows a stream to its end with two viewers, and tells `onFrame` what the first of them sees. */
export async function watch(
  context: ClientContext,
  subject: Subject,
  onFrame: (frame: Frame) => Promise<void>,
): Promise<void> {
  // The viewer that stays connected detects a dead stream. The one that keeps reconnecting detects a wrong resume.
  await Promise.all([
    view(context, subject, () => Number.POSITIVE_INFINITY, onFrame),
    view(context, subject, (resumes) =>
      resumes === 0 ? 1 : context.random.between(...FRAMES_BEFORE_LEAVING),
    ),
  ]);
}

async function view(
  { gateways, journal, signal }: ClientContext,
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
    // If the loop ended with frames left, the gateway closed the stream because it was complete.
    if (framesLeft === 0) viewing.resumes++;
    else viewing.isOver = true;
  }
}
