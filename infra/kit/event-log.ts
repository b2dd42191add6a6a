import { type MsgRequest, RepublishHeaders } from 'nats';
import type { LogSpec } from '#contracts';
import { aborted } from './async.ts';
import type { Bus } from './bus.ts';
import { decode } from './decode.ts';
import { MESSAGE_NOT_FOUND, nullOn, WRONG_LAST_SEQUENCE } from './nats-errors.ts';
import { storedPrefix } from './streams.ts';

export interface Stored<Event> {
  event: Event;
  /** The event's place in the whole log. */
  seq: number;
}

export interface Listener<Event> {
  onEvent(stored: Stored<Event>): void;
  /** Called each time listening starts or resumes. What came before must be read from the log. */
  onListening?(): Promise<void>;
}

/** One of the durable logs, read and written by the id of what its events are about. */
export class EventLog<Event> {
  readonly #bus: Bus;
  readonly #spec: LogSpec<Event>;

  constructor(bus: Bus, spec: LogSpec<Event>) {
    this.#bus = bus;
    this.#spec = spec;
  }

  /**
   * Stores an event if the id's last one is at `behindSeq` (0 for none), and gives its sequence. Null means
   * that another event got there first, which may be this very one from an earlier try.
   */
  async append(id: string, event: Event, behindSeq: number): Promise<number | null> {
    const options = { expect: { lastSubjectSequence: behindSeq } };
    const published = this.#bus.link.jetstream.publish(this.#subject(id), JSON.stringify(event), options);
    return (await nullOn(WRONG_LAST_SEQUENCE, published))?.seq ?? null;
  }

  /** Stores an event behind whatever is there, and gives its sequence. Within `dedupeMs`, a `onceAs` is stored once. */
  async publish(id: string, event: Event, onceAs?: string): Promise<number> {
    const { jetstream } = this.#bus.link;
    return (await jetstream.publish(this.#subject(id), JSON.stringify(event), { msgID: onceAs })).seq;
  }

  /** The sequences of the log's oldest and newest events. */
  async range(): Promise<{ firstSeq: number; lastSeq: number }> {
    const { state } = await this.#bus.link.manager.streams.info(this.#spec.stream);
    return { firstSeq: state.first_seq, lastSeq: state.last_seq };
  }

  last(id: string): Promise<Stored<Event> | null> {
    return this.#get({ last_by_subj: this.#subject(id) });
  }

  /** The id's first event behind `seq`. */
  next(id: string, seq: number): Promise<Stored<Event> | null> {
    // The server has had `next_by_subj` since 2.9; this client's types lack it.
    return this.#get({ seq: seq + 1, next_by_subj: this.#subject(id) } as MsgRequest);
  }

  /** As `next`, but passes over events that this release cannot read. */
  async nextReadable(id: string, seq: number): Promise<Stored<Event> | null> {
    const query = { seq: seq + 1, next_by_subj: this.#subject(id) } as MsgRequest;
    const read = this.#bus.link.manager.streams.getMessage(this.#spec.stream, query);
    const message = await nullOn(MESSAGE_NOT_FOUND, read);
    if (!message) return null;
    const event = decode(this.#spec.schema, message, this.#bus.log);
    return event ? { event, seq: message.seq } : this.nextReadable(id, message.seq);
  }

  async *read(id: string, behindSeq = 0): AsyncGenerator<Stored<Event>> {
    for (let at = await this.next(id, behindSeq); at; at = await this.next(id, at.seq)) yield at;
  }

  /** Hears events as they are stored, for one id or `*`, with no consumer and so at most once. */
  listen(id: string, signal: AbortSignal, listener: Listener<Event>): Promise<void> {
    return this.#bus.keep(`Listening to ${this.#spec.stream}`, signal, async ({ nats }, linked) => {
      const subscription = nats.subscribe(`${storedPrefix(this.#spec)}.${id}`, {
        callback: (error, message) => {
          // Only the log's own repeats bear a sequence. An outside push consumer can be aimed at this subject too.
          const seq = error ? 0 : Number(message.headers?.get(RepublishHeaders.Sequence));
          const event = seq ? decode(this.#spec.schema, message, this.#bus.log) : null;
          if (event) listener.onEvent({ event, seq });
        },
      });
      try {
        await listener.onListening?.();
        await aborted(linked);
      } finally {
        subscription.unsubscribe();
      }
    });
  }

  /** Deletes the events that were stored before `time` and also lie before `seq`. Gives their number. */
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
    // To the server, a purge up to sequence 0 means all of it.
    return low > state.first_seq ? (await streams.purge(this.#spec.stream, { seq: low })).purged : 0;
  }

  #subject(id: string): string {
    return `${this.#spec.prefix}.${id}`;
  }

  async #get(query: MsgRequest): Promise<Stored<Event> | null> {
    const read = this.#bus.link.manager.streams.getMessage(this.#spec.stream, query);
    const message = await nullOn(MESSAGE_NOT_FOUND, read);
    return message && { event: this.#spec.schema.parse(message.json()), seq: message.seq };
  }
}
