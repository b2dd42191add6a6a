import { CHAT_RATE } from '#contracts';

/** A little over a second, since the original server refills only for whole ones. */
const REFILL_EVERY_MS = 1050;

/** Our copy of the bucket on which a Playground has every command draw. */
export class Pacer {
  #tokens = CHAT_RATE.burst;
  #refilledAt = 0;

  /** Takes a token and gives 0, or gives how long it is until there is one. */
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

  /** The server has refused a command, so its bucket is emptier than ours. */
  empty(now: number): void {
    this.#tokens = 0;
    this.#refilledAt = now;
  }
}
