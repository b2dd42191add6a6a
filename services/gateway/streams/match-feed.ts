import type { MatchEvent } from '#contracts';
import { childController, onAbort, type Stored } from '#kit';
import type { MatchReader } from '../readers/match-reader.ts';
import { Batch, framesOf } from './frames.ts';

/**
 * How often a watched match's log is read again. A lost live event is noticed at the next one, but a lost last event is
 * not.
 */
const RECHECK_EVERY_MS = 15_000;

type Viewer = (batch: Batch) => void;

/** One match's frames so far, read from the log once and shared by all its viewers on this gateway. */
export class MatchFeed {
  readonly #id: string;
  readonly #reader: MatchReader;
  readonly #following = childController();
  readonly #viewers = new Set<Viewer>();
  #soFar = new Batch([]);
  #nextIndex = 0;
  #seq = 0;
  hasEnded = false;
  /** Rejects when the match is unknown or cannot be read. */
  readonly loaded: Promise<void>;

  constructor(id: string, reader: MatchReader) {
    this.#id = id;
    this.#reader = reader;
    this.loaded = this.#load();
  }

  hasFramesAfter(position: number): boolean {
    return this.#soFar.after(position).frames.length > 0;
  }

  /** Sends the viewer the frames after `position`, and then each new frame, until the signal aborts. */
  watch(position: number, signal: AbortSignal, viewer: Viewer): void {
    // Filter new frames too, since the viewer may be resuming from another gateway that was further ahead.
    const afterPosition: Viewer = (batch) => viewer(batch.after(position));
    this.#viewers.add(afterPosition);
    onAbort(signal, () => this.#viewers.delete(afterPosition));
    afterPosition(this.#soFar);
  }

  close(): void {
    this.#following.abort();
  }

  async #load(): Promise<void> {
    const { events, seq } = await this.#reader.live(this.#id);
    for (const event of events) this.#add({ event, seq });
    const { signal } = this.#following;
    // A read fails while NATS is down. `onListening` reads again after the reconnection.
    const recheckLog = (): void => void this.#catchUp().catch(() => {});
    const recheck = setInterval(recheckLog, RECHECK_EVERY_MS);
    onAbort(signal, () => clearInterval(recheck));
    void this.#reader.log.listen(this.#id, signal, {
      onEvent: (stored) => (stored.event.data.index > this.#nextIndex ? recheckLog() : this.#add(stored)),
      onListening: () => this.#catchUp(),
    });
  }

  async #catchUp(): Promise<void> {
    for await (const stored of this.#reader.log.read(this.#id, this.#seq)) this.#add(stored);
  }

  #add({ event, seq }: Stored<MatchEvent>): void {
    if (event.data.index !== this.#nextIndex) return;
    this.#nextIndex++;
    this.#seq = seq;
    this.hasEnded = event.type === 'agora.match.ended';
    const batch = new Batch(framesOf(event));
    this.#soFar = new Batch([...this.#soFar.frames, ...batch.frames]);
    for (const viewer of this.#viewers) viewer(batch);
    if (this.hasEnded) this.close();
  }
}

/** Keeps each match's feed open for as long as the match has a viewer. */
export class MatchFeeds {
  readonly #reader: MatchReader;
  readonly #open = new Map<string, { feed: MatchFeed; users: number }>();

  constructor(reader: MatchReader) {
    this.#reader = reader;
  }

  /** Returns the match's feed, and keeps it open until the signal aborts. */
  async open(id: string, signal: AbortSignal): Promise<MatchFeed> {
    const entry = this.#open.get(id) ?? { feed: new MatchFeed(id, this.#reader), users: 0 };
    const forget = (): void => {
      entry.feed.close();
      if (this.#open.get(id) === entry) this.#open.delete(id);
    };
    this.#open.set(id, entry);
    entry.users++;
    onAbort(signal, () => --entry.users === 0 && forget());
    await entry.feed.loaded.catch((error: unknown) => {
      forget();
      throw error;
    });
    return entry.feed;
  }
}
