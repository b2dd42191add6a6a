import type { Dispatcher } from 'undici';

/**
 * How long an idle connection may be reused: long enough for back-to-back calls, and shorter than servers' idle
 * timeouts. An older connection may have died silently, and a call on it would make the agent time out.
 */
export const REUSE_WITHIN_MS = 1000;

interface Spare {
  dispatcher: Dispatcher;
  /** When the connection became idle, in wall-clock time, because timers stop while the machine sleeps. */
  since: number;
  expiry: NodeJS.Timeout;
}

/** A pool of idle connections. Reusing one saves the next call its TCP and TLS handshakes. */
export class SpareConnections {
  readonly #spares = new Set<Spare>();

  take(): Dispatcher | null {
    const spare = [...this.#spares].at(-1);
    if (!spare || Math.abs(Date.now() - spare.since) > REUSE_WITHIN_MS) return null;
    clearTimeout(spare.expiry);
    this.#spares.delete(spare);
    return spare.dispatcher;
  }

  keep(dispatcher: Dispatcher): void {
    const drop = (): void => {
      this.#spares.delete(spare);
      void dispatcher.destroy();
    };
    const spare = { dispatcher, since: Date.now(), expiry: setTimeout(drop, REUSE_WITHIN_MS).unref() };
    this.#spares.add(spare);
  }
}
