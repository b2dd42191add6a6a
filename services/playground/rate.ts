import { CHAT_RATE } from '#contracts';
import { RateLimiter } from '#kit';
import { deny } from './answer.ts';

const PACE = { burst: CHAT_RATE.burst, everyMs: 1000 / CHAT_RATE.perSecond };

export const TOO_FAST = deny(
  'RATE_LIMITED',
  `Too many commands. You may send ${CHAT_RATE.burst} at once, and then ${CHAT_RATE.perSecond} a second.`,
);

/** Limits each member's rate of commands. Reconnecting does not reset the limit. */
export class Rates {
  readonly #allowances = new RateLimiter();

  take(id: string, nowMs = performance.now()): boolean {
    return this.#allowances.take(id, PACE, nowMs) === 0;
  }
}
