/** The coordinator's store is the truth. Live events only spare the reads, so missing one does no harm. */
import { hasMissionEnded, READ_SQUAD_EVENTS, SQUAD_LOG, type SquadEvent } from '#contracts';
import { childController, pause } from '../../async/async.ts';
import type { Bus } from '../bus.ts';
import { ask } from '../requests.ts';
import { EventLog } from './event-log.ts';

const READ_WHEN_QUIET_FOR_MS = 5000;
const RETRY_AFTER_MS = 500;
/** A slow follower gets the rest from the store. */
const MAX_HEARD_EVENTS = 200;

/**
 * A mission's events behind `afterSeq`, once each and in order, waiting out NATS and the coordinator. It ends
 * when the mission has ended and all are given, or when the signal aborts. It throws for an unknown mission.
 */
export async function* followMission(
  bus: Bus,
  missionId: string,
  afterSeq: number,
  signal: AbortSignal,
): AsyncGenerator<SquadEvent> {
  const following = childController(signal);
  const heard: SquadEvent[] = [];
  let seq = afterSeq;
  let mustRead = true;
  let waiting: AbortController | undefined;
  const readAgain = (): void => {
    mustRead = true;
    waiting?.abort();
  };
  void new EventLog(bus, SQUAD_LOG).listen(missionId, following.signal, {
    onListening: async () => readAgain(),
    onEvent: ({ event }) => {
      if (heard.length < MAX_HEARD_EVENTS) heard.push(event);
      else mustRead = true;
      waiting?.abort();
    },
  });
  try {
    while (!signal.aborted) {
      const live = heard.shift();
      if (live) {
        if (live.data.seq > seq + 1 || endsMission(live)) mustRead = true;
        if (live.data.seq !== seq + 1) continue;
        seq++;
        yield live;
      } else if (mustRead) {
        mustRead = false;
        const page = await ask(bus, READ_SQUAD_EVENTS, { missionId, afterSeq: seq });
        if (!page.ok) {
          if (page.problem.status < 500) throw new Error(page.problem.detail);
          mustRead = true;
          await pause(RETRY_AFTER_MS, signal);
          continue;
        }
        const { events, lastSeq, hasEnded } = page.value;
        yield* events;
        seq = events.at(-1)?.data.seq ?? seq;
        if (hasEnded && seq >= lastSeq) return;
        if (seq < lastSeq && events.length > 0) mustRead = true;
      } else {
        waiting = childController(signal);
        await pause(READ_WHEN_QUIET_FOR_MS, waiting.signal);
        if (!waiting.signal.aborted) readAgain();
      }
    }
  } finally {
    following.abort();
  }
}

function endsMission(event: SquadEvent): boolean {
  return event.type === 'agora.squad.mission_changed' && hasMissionEnded(event.data.mission.status);
}
