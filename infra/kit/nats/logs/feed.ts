/** Follows a mission's events. The coordinator's database is the source of truth, and live events only save reads of it. */
import { hasMissionEnded, READ_SQUAD_EVENTS, SQUAD_LOG, type SquadEvent } from '#contracts';
import { childController, pause } from '../../async/async.ts';
import type { Bus } from '../bus.ts';
import { ask } from '../requests.ts';
import { EventLog } from './event-log.ts';

const READ_WHEN_QUIET_FOR_MS = 5000;
const RETRY_AFTER_MS = 500;
/** The most live events to buffer. A slower reader gets the rest from the coordinator's database. */
const MAX_HEARD_EVENTS = 200;

/**
 * Yields a mission's events after `afterSeq`, once each and in order, waiting through outages. It returns after
 * the mission's last event or when the signal aborts, and throws for an unknown id.
 */
export async function* followFeed(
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
        const isEnding =
          live.type === 'agora.squad.mission_changed' && hasMissionEnded(live.data.mission.status);
        if (live.data.seq > seq + 1 || isEnding) mustRead = true;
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
        seq = Math.max(seq, ...events.map(({ data }) => data.seq));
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
