import { accept, type LimitName, overLimit, RATES_BUCKET, type Result } from '#contracts';
import { Bucket, type Bus } from '#kit';
import { update } from './update.ts';

export interface Rate {
  name: LimitName;
  limit: number;
  windowMs: number;
  /** Begins the refusal. */
  rule: string;
}

/** Counts requests across all gateways, in windows that each begin with a request. */
export class Rates {
  readonly #bucket;
  /** The last in line for each name, so that a burst races only with other replicas and not with itself. */
  readonly #lines = new Map<string, Promise<unknown>>();

  constructor(bus: Bus) {
    this.#bucket = new Bucket(bus, RATES_BUCKET);
  }

  count(name: string, rate: Rate): Promise<Result<unknown>> {
    const counted = (this.#lines.get(name) ?? Promise.resolve()).then(() => this.#count(name, rate));
    const done: Promise<unknown> = counted
      .catch(() => {})
      .then(() => this.#lines.get(name) === done && this.#lines.delete(name));
    this.#lines.set(name, done);
    return counted;
  }

  #count(name: string, { name: limitName, limit, windowMs, rule }: Rate): Promise<Result<unknown>> {
    return update(this.#bucket, name, (window) => {
      const now = Date.now();
      if (!window || window.ends_at <= now)
        return accept({ version: 1 as const, count: 1, ends_at: now + windowMs });
      const waitMs = window.ends_at - now;
      return window.count < limit
        ? accept({ ...window, count: window.count + 1 })
        : overLimit(limitName, `${rule} Try again in ${Math.ceil(waitMs / 1000)} s.`, waitMs);
    });
  }
}
