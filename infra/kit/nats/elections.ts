import type { NatsConnection } from 'nats';
import { childController, onAbort } from '../async/async.ts';

const ADVISORIES = '$JS.EVENT.ADVISORY';

/**
 * Calls back whenever a cluster elects a new leader for the stream or consumer. A client of a surviving node gets no
 * error, although its pending pulls were lost with the old leader, and the last events that the old leader stored may
 * never have been republished to listeners.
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

/** A signal that aborts when the given one does, or at the next leader election. */
export function untilElection(
  nats: NatsConnection,
  of: { stream: string; consumer?: string },
  signal: AbortSignal,
): AbortSignal {
  const term = childController(signal);
  onElection(nats, of, term.signal, () => term.abort());
  return term.signal;
}
