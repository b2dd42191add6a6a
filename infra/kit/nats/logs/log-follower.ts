/** Gives every replica all of a log's events, without a consumer: it listens live, and reads any that it missed. */
import { aborted, timeoutController } from '../../async/async.ts';
import { type Bus, BusDownError } from '../bus.ts';
import type { EventLog, Stored } from './event-log.ts';

const REACH_WITHIN_MS = 5000;

export interface Follower<Event> {
  /** Loads the initial state from the log, up to this sequence. It is called again until it succeeds. */
  load(lastSeq: number): Promise<void>;
  /** Called once for each later event, in the log's order. */
  onEvent(event: Event): void;
}

export class LogFollower<Event> {
  readonly #bus: Bus;
  readonly #log: EventLog<Event>;
  readonly #follower: Follower<Event>;
  readonly #waiting = new Set<{ seq: number; wake(): void }>();
  #seq: number | null = null;
  #heardSeq = 0;
  #reading: Promise<void> | null = null;

  constructor(bus: Bus, log: EventLog<Event>, follower: Follower<Event>) {
    this.#bus = bus;
    this.#log = log;
    this.#follower = follower;
  }

  get isLoaded(): boolean {
    return this.#seq !== null;
  }

  run(signal: AbortSignal): Promise<void> {
    return this.#log.listen('*', signal, {
      onEvent: (stored) => {
        if (this.#seq === stored.seq - 1) this.#apply(stored);
        else this.#readUpTo(stored.seq);
      },
      onListening: async () => {
        const { lastSeq } = await this.#log.range();
        if (this.#seq === null) await this.#follower.load(lastSeq);
        // If the log ends before the last sequence that we saw, NATS's data has been replaced. Restart at its end.
        if (this.#seq === null || this.#seq > (await this.#log.range()).lastSeq) {
          [this.#seq, this.#heardSeq] = [lastSeq, lastSeq];
        }
        await this.#reading?.catch(() => {});
        await this.#read();
      },
    });
  }

  /** Resolves once the follower has been given the event at this sequence. */
  async reach(seq: number): Promise<void> {
    if ((this.#seq ?? 0) >= seq) return;
    const wait = timeoutController(REACH_WITHIN_MS, this.#bus.link.signal);
    const waiter = { seq, wake: (): void => wait.abort() };
    this.#waiting.add(waiter);
    this.#readUpTo(seq);
    await aborted(wait.signal);
    this.#waiting.delete(waiter);
    if ((this.#seq ?? 0) < seq) throw new BusDownError();
  }

  #apply({ event, seq }: Stored<Event>): void {
    if (seq <= (this.#seq ?? 0)) return;
    try {
      this.#follower.onEvent(event);
    } catch (error) {
      this.#log.reportFailure(seq, error);
    }
    this.#advance(seq);
  }

  #advance(seq: number): void {
    this.#seq = Math.max(this.#seq ?? 0, seq);
    for (const waiter of this.#waiting) if (waiter.seq <= seq) waiter.wake();
  }

  #readUpTo(seq: number): void {
    this.#heardSeq = Math.max(this.#heardSeq, seq);
    // A failed read is retried at the next event or connection.
    if (this.#seq !== null && this.#seq < seq) this.#read().catch(() => {});
  }

  #read(): Promise<void> {
    this.#reading ??= this.#readToEnd();
    return this.#reading;
  }

  async #readToEnd(): Promise<void> {
    try {
      let heardSeq: number;
      do {
        heardSeq = this.#heardSeq;
        const next = await this.#log.next('*', this.#seq ?? 0);
        if (next) {
          this.#apply(next);
          heardSeq = -1;
        } else this.#advance(heardSeq);
      } while (heardSeq < this.#heardSeq);
    } finally {
      this.#reading = null;
    }
  }
}

/**
 * The id's last `count` events up to `lastSeq`, oldest first. A log can only be read forwards, so this reads windows
 * from the end, doubling a window after one with few events and halving one that has too many.
 */
export async function readLast<Event>(
  log: EventLog<Event>,
  id: string,
  count: number,
  lastSeq: number,
): Promise<Event[]> {
  const { firstSeq } = await log.range();
  let [events, end, length]: [Event[], number, number] = [[], lastSeq, count];
  while (events.length < count && end >= Math.max(firstSeq, 1)) {
    const start = Math.max(0, end - length);
    const stretch: Event[] = [];
    let at = await log.next(id, start);
    for (; at && at.seq <= end && stretch.length <= count; at = await log.next(id, at.seq)) {
      stretch.push(at.event);
    }
    if (stretch.length > count) length = Math.ceil((end - start) / 2);
    else [events, end, length] = [[...stretch, ...events], start, length * 2];
  }
  return events.slice(-count);
}
