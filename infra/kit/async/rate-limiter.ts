import { LRUCache } from 'lru-cache';

const MAX_CLIENTS = 100_000;

/** So many requests at once, and then one for each interval. */
interface Rate {
  burst: number;
  everyMs: number;
}

/** A token bucket for each client. Kept in memory, so a refusal is cheap. */
export class RateLimiter {
  /** When each client's allowance will be whole again. */
  readonly #fullAt = new LRUCache<string, number>({ maxSize: MAX_CLIENTS, sizeCalculation: () => 1 });

  /** Counts a request and gives 0, or else how long the client must wait for one. The clock must never go back. */
  take(client: string, { burst, everyMs }: Rate, nowMs = performance.now()): number {
    const fullAt = Math.max(nowMs, this.#fullAt.get(client) ?? 0) + everyMs;
    // Rounded, since the steps need not add up to exactly a burst.
    const waitMs = Math.round((fullAt - nowMs - burst * everyMs) * 1000) / 1000;
    if (waitMs > 0) return waitMs;
    this.#fullAt.set(client, fullAt);
    return 0;
  }
}
