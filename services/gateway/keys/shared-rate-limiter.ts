import { accept, type LimitName, overLimit, RATES_BUCKET, type Result } from '#contracts';
import { Bucket, type Bus, KeyedQueue } from '#kit';
import { update } from './update.ts';

export interface Rate {
  name: LimitName;
  limit: number;
  windowMs: number;
  /** The first sentence of the error message when the limit is reached. */
  rule: string;
}

/** A fixed-window rate limiter shared by all gateways through NATS. A window starts with its first request. */
export class SharedRateLimiter {
  readonly #bucket;
  /** Serialises this gateway's updates to each counter, so that they conflict only with other gateways' updates. */
  readonly #queue = new KeyedQueue();

  constructor(bus: Bus) {
    this.#bucket = new Bucket(bus, RATES_BUCKET);
  }

  count(name: string, { name: limitName, limit, windowMs, rule }: Rate): Promise<Result<unknown>> {
    return this.#queue.take(name, () =>
      update(this.#bucket, name, (window) => {
        const now = Date.now();
        if (!window || window.ends_at <= now)
          return accept({ version: 1 as const, count: 1, ends_at: now + windowMs });
        const waitMs = window.ends_at - now;
        return window.count < limit
          ? accept({ ...window, count: window.count + 1 })
          : overLimit(limitName, `${rule} Try again in ${Math.ceil(waitMs / 1000)} s.`, waitMs);
      }),
    );
  }
}
