import { CHAT_RATE } from '#contracts';

/** How often our copy of the rate limit gains tokens. Over a second, as the original Playground refills in whole seconds. */
const REFILL_EVERY_MS = 1050;

/** Mirrors the Playground's token bucket, so that our commands stay within its rate limit. */
export class Pacer {
  #tokens = CHAT_RATE.burst;
  #refilledAt = 0;

  /** Takes a token and returns 0. If the bucket is empty, returns the milliseconds until the next token. */
  take(now: number): number {
    const refills = Math.floor((now - this.#refilledAt) / REFILL_EVERY_MS);
    if (refills > 0) {
      this.#tokens = Math.min(CHAT_RATE.burst, this.#tokens + refills * CHAT_RATE.perSecond);
      this.#refilledAt = now;
    }
    if (this.#tokens === 0) return this.#refilledAt + REFILL_EVERY_MS - now;
    this.#tokens--;
    return 0;
  }

  /** Call this when the server has rate-limited a command, which shows that its bucket is empty. */
  empty(now: number): void {
    this.#tokens = 0;
    this.#refilledAt = now;
  }
}
