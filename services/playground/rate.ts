import { LRUCache } from 'lru-cache';
import { CHAT_RATE } from '#contracts';
import { deny } from './answer.ts';

const MAX_BUCKETS = 20_000;

export const TOO_FAST = deny(
  'RATE_LIMITED',
  `Too many commands. You may send ${CHAT_RATE.burst} at once, and then ${CHAT_RATE.perSecond} a second.`,
);

/** A token bucket for each member, which outlasts its connection. */
export class Rates {
  readonly #buckets = new LRUCache<string, { tokens: number; atMs: number }>({ max: MAX_BUCKETS });

  take(id: string, nowMs: number): boolean {
    const last = this.#buckets.get(id) ?? { tokens: CHAT_RATE.burst, atMs: nowMs };
    const refill = (Math.max(0, nowMs - last.atMs) / 1000) * CHAT_RATE.perSecond;
    const tokens = Math.min(CHAT_RATE.burst, last.tokens + refill);
    this.#buckets.set(id, { tokens: tokens >= 1 ? tokens - 1 : tokens, atMs: Math.max(nowMs, last.atMs) });
    return tokens >= 1;
  }
}
