/** Follows one entity's events (a feed). They are read from its service's database, or taken live to save reads. */
import type { FeedSpec } from '#contracts';
import { childController, pause } from '../../async/async.ts';
import type { Bus } from '../bus.ts';
import { ask } from '../requests.ts';
import { EventLog } from './event-log.ts';

const READ_WHEN_QUIET_FOR_MS = 5000;
const RETRY_AFTER_MS = 500;
/** The most live events to buffer. A slower reader gets the rest from the service's database. */
const MAX_HEARD_EVENTS = 200;

/**
 * Yields an entity's events after `afterSeq`, once each and in order, waiting through outages. It returns after
 * the entity's last event or when the signal aborts, and throws for an unknown id.
 */
export async function* followFeed<Event, Query>(
  bus: Bus,
  spec: FeedSpec<Event, Query>,
  id: string,
  afterSeq: number,
  signal: AbortSignal,
): AsyncGenerator<Event> {
  const following = childController(signal);
  const heard: Event[] = [];
  let seq = afterSeq;
  let mustRead = true;
  let waiting: AbortController | undefined;
  const readAgain = (): void => {
    mustRead = true;
    waiting?.abort();
  };
  void new EventLog(bus, spec.log).listen(id, following.signal, {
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
        if (spec.seqOf(live) > seq + 1 || spec.isEnding(live)) mustRead = true;
        if (spec.seqOf(live) !== seq + 1) continue;
        seq++;
        yield live;
      } else if (mustRead) {
        mustRead = false;
        const page = await ask(bus, spec.read, spec.queryOf(id, seq));
        if (!page.ok) {
          if (page.problem.status < 500) throw new Error(page.problem.detail);
          mustRead = true;
          await pause(RETRY_AFTER_MS, signal);
          continue;
        }
        const { events, lastSeq, hasEnded } = page.value;
        yield* events;
        seq = Math.max(seq, ...events.map(spec.seqOf));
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
