import { type MatchEvent, summaryOf } from '#contracts';
import { childController, type EventLog, onAbort } from '#kit';
import { frameText } from './frames.ts';

/** Tells its viewers whenever a match starts or ends. It listens only while it has any. */
export class ChangesFeed {
  readonly #log: EventLog<MatchEvent>;
  readonly #viewers = new Set<(text: string) => void>();
  #listening = childController();

  constructor(log: EventLog<MatchEvent>) {
    this.#log = log;
  }

  watch(signal: AbortSignal, viewer: (text: string) => void): void {
    if (this.#viewers.size === 0) this.#listen();
    this.#viewers.add(viewer);
    onAbort(signal, () => {
      this.#viewers.delete(viewer);
      if (this.#viewers.size === 0) this.#listening.abort();
    });
  }

  #listen(): void {
    this.#listening = childController();
    void this.#log.listen('*', this.#listening.signal, {
      onEvent: ({ event }) => {
        if (event.type !== 'agora.match.started' && event.type !== 'agora.match.ended') return;
        const text = frameText('match_changed', summaryOf(event));
        for (const viewer of this.#viewers) viewer(text);
      },
    });
  }
}
