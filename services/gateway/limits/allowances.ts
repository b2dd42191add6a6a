import { LRUCache } from 'lru-cache';

const MINUTE_MS = 60_000;
const MAX_CLIENTS = 100_000;

/** Each client may make a minute's requests at once, and then at that rate. Kept in memory, so a refusal is cheap. */
export class Allowances {
  /** When each client's allowance will be whole again. */
  readonly #wholeAt = new LRUCache<string, number>({ maxSize: MAX_CLIENTS, sizeCalculation: () => 1 });

  /** Counts a request and gives 0, or else how long the client must wait for one. */
  take(client: string, perMinute: number, nowMs: number): number {
    const wholeAt = Math.max(nowMs, this.#wholeAt.get(client) ?? 0) + MINUTE_MS / perMinute;
    // Rounded, since the steps need not add up to exactly a minute.
    const waitMs = Math.round((wholeAt - nowMs - MINUTE_MS) * 1000) / 1000;
    if (waitMs > 0) return waitMs;
    this.#wholeAt.set(client, wholeAt);
    return 0;
  }
}
