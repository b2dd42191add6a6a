import { childController, onAbort, pause } from '#kit';
import type { TournamentReader } from '../readers/tournament-reader.ts';
import { frameText } from './frames.ts';

/** Bots end hundreds of matches a second, so viewers get the whole picture at this pace instead of each event. */
const POLL_EVERY_MS = 300;

interface Feed {
  viewers: Set<(text: string) => void>;
  latest: string;
  looking: AbortController;
}

/** Sends a tournament's viewers its view whenever that changes. All viewers of one share the reads. */
export class TournamentFeeds {
  readonly #reader: TournamentReader;
  readonly #open = new Map<string, Feed>();

  constructor(reader: TournamentReader) {
    this.#reader = reader;
  }

  watch(id: string, signal: AbortSignal, viewer: (text: string) => void): void {
    const feed = this.#open.get(id) ?? this.#begin(id);
    feed.viewers.add(viewer);
    if (feed.latest) viewer(feed.latest);
    onAbort(signal, () => {
      feed.viewers.delete(viewer);
      if (feed.viewers.size > 0) return;
      feed.looking.abort();
      this.#open.delete(id);
    });
  }

  #begin(id: string): Feed {
    const feed: Feed = { viewers: new Set(), latest: '', looking: childController() };
    this.#open.set(id, feed);
    void this.#poll(id, feed);
    return feed;
  }

  async #poll(id: string, feed: Feed): Promise<void> {
    const { signal } = feed.looking;
    while (!signal.aborted) {
      // A failed look means that NATS is away, and the next one may do better.
      const view = await this.#reader.view(id).catch(() => null);
      const text = view ? frameText('tournament_changed', view) : feed.latest;
      if (text !== feed.latest) for (const viewer of feed.viewers) viewer(text);
      feed.latest = text;
      if (view?.ended_at && view.running.length === 0) return;
      await pause(POLL_EVERY_MS, signal);
    }
  }
}
