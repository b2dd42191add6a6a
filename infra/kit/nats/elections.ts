import type { NatsConnection } from 'nats';
import { childController, onAbort } from '../async/async.ts';

const ADVISORIES = '$JS.EVENT.ADVISORY';

/**
 * Calls back whenever a cluster gives this stream, or this consumer of it, another leader. A connection to a
 * surviving node notices nothing by itself, although its waiting pulls died with the old leader, and the last
 * events that one stored may never have been repeated to listeners.
 */
export function onElection(
  nats: NatsConnection,
  { stream, consumer }: { stream: string; consumer?: string },
  signal: AbortSignal,
  callback: () => void,
): void {
  if (!nats.info?.cluster) return;
  const subject = consumer
    ? `${ADVISORIES}.CONSUMER.LEADER_ELECTED.${stream}.${consumer}`
    : `${ADVISORIES}.STREAM.LEADER_ELECTED.${stream}`;
  const advisories = nats.subscribe(subject, { callback: (error) => void (error || callback()) });
  onAbort(signal, () => advisories.unsubscribe());
}

/** Aborts with the signal, or at the next election. */
export function untilElection(
  nats: NatsConnection,
  of: { stream: string; consumer?: string },
  signal: AbortSignal,
): AbortSignal {
  const term = childController(signal);
  onElection(nats, of, term.signal, () => term.abort());
  return term.signal;
}
