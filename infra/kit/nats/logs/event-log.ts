import { type Msg, type MsgRequest, RepublishHeaders } from 'nats';
import { LISTENERS, type LogSpec } from '#contracts';
import { aborted } from '../../async/async.ts';
import { messageOf } from '../../telemetry/logger.ts';
import type { Bus } from '../bus.ts';
import { DeadLetterQueue, type NewDeadLetter } from '../dead-letter-queue.ts';
import { causeOf, readEvent } from '../decode.ts';
import { untilElection } from '../elections.ts';
import { MESSAGE_NOT_FOUND, nullOn, nullOnConflict } from '../errors.ts';
import { storedPrefix } from '../streams.ts';

export interface Stored<Event> {
  event: Event;
  /** The event's sequence number in the whole log. */
  seq: number;
}

export interface Listener<Event> {
  onEvent(stored: Stored<Event>): void;
  /** Called whenever listening starts or resumes. The listener must read any earlier events from the log. */
  onListening?(): Promise<void>;
}

/** A durable log, read and written by entity id. Unreadable messages (junk) in the log are skipped. */
export class EventLog<Event> {
  readonly #bus: Bus;
  readonly #spec: LogSpec<Event>;

  constructor(bus: Bus, spec: LogSpec<Event>) {
    this.#bus = bus;
    this.#spec = spec;
  }

  /**
   * Stores an event if the id's last event is at `afterSeq` (0 for none), and returns its sequence. Returns null if
   * another event was stored first, which may be this same event from an earlier attempt.
   */
  async append(id: string, event: Event, afterSeq: number): Promise<number | null> {
    const options = { expect: { lastSubjectSequence: afterSeq }, headers: this.#bus.tracer?.headers() };
    const { jetstream } = this.#bus.link;
    const stored = await nullOnConflict(() =>
      jetstream.publish(this.#subject(id), JSON.stringify(event), options),
    );
    if (stored) return stored.seq;
    const junkSeq = await this.#endOfJunkAfter(id, afterSeq);
    return junkSeq === null ? null : this.append(id, event, junkSeq);
  }

  /**
   * Stores an event unconditionally, and returns its sequence. `onceAs` is a deduplication id: NATS drops a second
   * event with that id within the log's `dedupeMs`.
   */
  async publish(id: string, event: Event, onceAs?: string): Promise<number> {
    const { jetstream } = this.#bus.link;
    return (await jetstream.publish(this.#subject(id), JSON.stringify(event), { msgID: onceAs })).seq;
  }

  /** The sequences of the log's oldest and newest events, and when the newest was stored. */
  async range(): Promise<{ firstSeq: number; lastSeq: number; lastAt: number }> {
    const { state } = await this.#bus.link.manager.streams.info(this.#spec.stream);
    return { firstSeq: state.first_seq, lastSeq: state.last_seq, lastAt: Date.parse(state.last_ts) };
  }

  async last(id: string): Promise<Stored<Event> | null> {
    const last = await this.#get({ last_by_subj: this.#subject(id) });
    return isJunk(last) ? this.#lastBefore(id, last.seq) : last;
  }

  /** The id's first event after `seq`. */
  async next(id: string, seq: number): Promise<Stored<Event> | null> {
    let at = await this.#messageAfter(id, seq);
    while (isJunk(at)) at = await this.#messageAfter(id, at.seq);
    return at;
  }

  async *read(id: string, afterSeq = 0): AsyncGenerator<Stored<Event>> {
    for (let at = await this.next(id, afterSeq); at; at = await this.next(id, at.seq)) yield at;
  }

  /** Subscribes to the new events of one id, or of all with `*`. No consumer is used, so delivery is at most once. */
  listen(id: string, signal: AbortSignal, listener: Listener<Event>): Promise<void> {
    return this.#bus.keep(`Listening to ${this.#spec.stream}`, signal, async ({ nats }, linked) => {
      const term = untilElection(nats, this.#spec, linked);
      const subscription = nats.subscribe(`${storedPrefix(this.#spec)}.${id}`, {
        callback: (error, message) => {
          // Only republished events have a sequence header. Anything else came from an outside push consumer.
          const seq = error ? 0 : Number(message.headers?.get(RepublishHeaders.Sequence));
          if (!seq) return;
          const read = readEvent(this.#spec, message.string());
          try {
            if ('event' in read) return listener.onEvent({ event: read.event, seq });
            this.#reportJunk(asStored(message, seq), read.error);
          } catch (error) {
            this.#deadLetter(asStored(message, seq), { reason: 'failed', error: causeOf(error) });
          }
        },
      });
      try {
        await listener.onListening?.();
        await aborted(term);
      } finally {
        subscription.unsubscribe();
      }
    });
  }

  /** Deletes all of an id's events, or those with a sequence below `beforeSeq`. */
  async purge(id: string, beforeSeq?: number): Promise<void> {
    const options = { filter: this.#subject(id), seq: beforeSeq };
    await this.#bus.link.manager.streams.purge(this.#spec.stream, options);
  }

  /** Deletes the events that were stored before `time` and have a sequence below `seq`. Returns their number. */
  async purgeBefore(time: Date, seq: number): Promise<number> {
    const { streams } = this.#bus.link.manager;
    const { state } = await streams.info(this.#spec.stream);
    let [low, high] = [state.first_seq, Math.min(seq, state.last_seq + 1)];
    while (low < high && state.messages > 0) {
      const middle = Math.floor((low + high) / 2);
      const message = await nullOn(MESSAGE_NOT_FOUND, streams.getMessage(this.#spec.stream, { seq: middle }));
      if (message && message.time < time) low = middle + 1;
      else high = middle;
    }
    // NATS treats a purge up to sequence 0 as a purge of the whole stream.
    return low > state.first_seq ? (await streams.purge(this.#spec.stream, { seq: low })).purged : 0;
  }

  /** Copies an event on which a listener failed to the dead-letter queue. */
  reportFailure(seq: number, error: unknown): void {
    this.#bus.link.manager.streams.getMessage(this.#spec.stream, { seq }).then(
      (message) => this.#deadLetter(message, { reason: 'failed', error: causeOf(error) }),
      () => this.#bus.log.error({ err: error, seq }, `A listener failed on an event of ${this.#spec.stream}`),
    );
  }

  #subject(id: string): string {
    return `${this.#spec.prefix}.${id}`;
  }

  /** If only junk follows `seq` for this id, the sequence of the last junk message. Otherwise null. */
  async #endOfJunkAfter(id: string, seq: number): Promise<number | null> {
    let end: number | null = null;
    for (let at = await this.#messageAfter(id, seq); at; at = await this.#messageAfter(id, at.seq)) {
      if (!isJunk(at)) return null;
      end = at.seq;
    }
    // If the event at `seq` has been purged, later events may have been purged too, so an append is not safe.
    const isWhole = end !== null && (seq === 0 || (await this.#messageAfter(id, seq - 1))?.seq === seq);
    return isWhole ? end : null;
  }

  /** Finds the id's last event before `seq` by binary search, since a log can only be read forwards. */
  async #lastBefore(id: string, seq: number): Promise<Stored<Event> | null> {
    let [found, low, high]: [Stored<Event> | null, number, number] = [null, 0, seq];
    while (low + 1 < high) {
      const middle = Math.floor((low + high) / 2);
      const at = await this.next(id, middle - 1);
      if (at && at.seq < high) [found, low] = [at, at.seq];
      else high = middle;
    }
    return found;
  }

  #messageAfter(id: string, seq: number): Promise<Found<Event> | null> {
    // The cast is needed because `MsgRequest` lacks `next_by_subj`, which the server has accepted since 2.9.
    return this.#get({ seq: seq + 1, next_by_subj: this.#subject(id) } as MsgRequest);
  }

  async #get(query: MsgRequest): Promise<Found<Event> | null> {
    const asked = this.#bus.link.manager.streams.getMessage(this.#spec.stream, query);
    const message = await nullOn(MESSAGE_NOT_FOUND, asked);
    if (!message) return null;
    const read = readEvent(this.#spec, message.string());
    if ('error' in read) this.#reportJunk(message, read.error);
    return { ...read, seq: message.seq };
  }

  /** Stores an unreadable message as a dead letter, unless the log has consumers, which each store their own. */
  #reportJunk(message: NewDeadLetter['message'], error: string): void {
    if (this.#spec.hasNoConsumer) this.#deadLetter(message, { reason: 'unreadable', error });
  }

  #deadLetter(message: NewDeadLetter['message'], why: Pick<NewDeadLetter, 'reason' | 'error'>): void {
    const { subject } = message;
    new DeadLetterQueue(this.#bus)
      .keep({ stream: this.#spec.stream, consumer: LISTENERS, message, ...why })
      .catch((error: unknown) =>
        this.#bus.log.error({ subject }, `Could not set a message aside: ${messageOf(error)}`),
      );
  }
}

type Junk = { error: string; seq: number };
type Found<Event> = Stored<Event> | Junk;

function isJunk<Event>(found: Found<Event> | null): found is Junk {
  return found !== null && 'error' in found;
}

function asStored({ headers, data }: Msg, seq: number): NewDeadLetter['message'] {
  return { subject: headers?.get(RepublishHeaders.Subject) ?? '', seq, data };
}
