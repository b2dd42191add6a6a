import { LRUCache } from 'lru-cache';

const MAX_CLIENTS = 100_000;

/** A client may make `burst` requests at once, and then one more every `everyMs`. */
interface Rate {
  burst: number;
  everyMs: number;
}

/** A token bucket for each client, kept in this process's memory. */
export class RateLimiter {
  /** The time at which each client's bucket will be full again. */
  readonly #fullAt = new LRUCache<string, number>({ maxSize: MAX_CLIENTS, sizeCalculation: () => 1 });

  /** Returns 0 if the request is allowed, or else the milliseconds to wait. `nowMs` must never decrease. */
  take(client: string, { burst, everyMs }: Rate, nowMs = performance.now()): number {
    const fullAt = Math.max(nowMs, this.#fullAt.get(client) ?? 0) + everyMs;
    // Rounding stops a floating-point error from refusing the last request of a burst.
    const waitMs = Math.round((fullAt - nowMs - burst * everyMs) * 1000) / 1000;
    if (waitMs > 0) return waitMs;
    this.#fullAt.set(client, fullAt);
    return 0;
  }
}
