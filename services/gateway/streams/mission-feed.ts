import { MISSION_FEED, SQUAD_LOG, type SquadEvent } from '#contracts';
import { type Bus, EventLog, followFeed } from '#kit';
import type { EventStream } from './event-stream.ts';
import { frameText } from './frames.ts';

const TYPE_PREFIX = 'agora.squad.';

export function missionFrameOf({ type, time, data }: SquadEvent): string {
  return `id: ${data.seq}\n${frameText(type.slice(TYPE_PREFIX.length), { ...data, time })}`;
}

/** A frame that says only that a mission changed, so that a page can refetch its data. */
export function changeFrameOf({ type, subject, data }: SquadEvent): string {
  return frameText('mission_changed', { missionId: subject, seq: data.seq, type });
}

/** Sends a mission's events as fast as the viewer reads them. A failure ends the stream, and the viewer reconnects. */
export async function sendMission(
  bus: Bus,
  stream: EventStream,
  { missionId, afterSeq }: { missionId: string; afterSeq: number },
  frameOf: (event: SquadEvent) => string,
): Promise<void> {
  try {
    for await (const event of followFeed(bus, MISSION_FEED, missionId, afterSeq, stream.signal)) {
      stream.send(frameOf(event));
      await stream.drained();
    }
  } catch (error) {
    bus.log.error({ err: error, missionId }, "A mission's stream failed");
    stream.end();
  }
}

/** Sends a frame whenever any mission's summary changes. Past changes are not sent. */
export function watchMissions(bus: Bus, signal: AbortSignal, viewer: (text: string) => void): void {
  void new EventLog(bus, SQUAD_LOG).listen('*', signal, {
    onEvent: ({ event }) => {
      if (event.type === 'agora.squad.mission_changed') viewer(changeFrameOf(event));
    },
  });
}
