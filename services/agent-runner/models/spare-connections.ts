import type { Dispatcher } from 'undici';

/**
 * Enough for a call that follows another, and shorter than servers keep an idle connection. An older one may
 * be dead without a sign, and a call on it would run out the agent's clock.
 */
export const REUSE_WITHIN_MS = 1000;

interface Spare {
  dispatcher: Dispatcher;
  /** Wall time, because timers stop with a sleeping machine. */
  since: number;
  expiry: NodeJS.Timeout;
}

/** Connections that have just served a call, each for one call at a time. They spare the next its handshakes. */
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
