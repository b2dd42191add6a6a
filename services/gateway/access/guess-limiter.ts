import { LRUCache } from 'lru-cache';
import { overLimit } from '#contracts';
import { hashOf, networkOf } from '#kit';
import { ProblemError } from '../http/problems.ts';

export const MAX_WRONG_TOKENS = 20;
const REMEMBER_MS = 60_000;
const MAX_ADDRESSES = 10_000;

/** Slows down the guessing of AGORA_TOKEN. Repeating the same wrong token counts as one guess. */
export class GuessLimiter {
  readonly #wrong = new LRUCache<string, Set<string>>({ max: MAX_ADDRESSES, ttl: REMEMBER_MS });

  /**
   * Records a guess, and throws if the address is over the limit. The right token is then refused too, or the response
   * would still show which guess is right.
   */
  note(address: string | undefined, guess: string, isRight: boolean): void {
    const network = networkOf(address);
    const wrong = this.#wrong.get(network) ?? new Set();
    if (wrong.size >= MAX_WRONG_TOKENS) {
      const detail = 'Too many wrong tokens came from this address. Wait a minute.';
      throw new ProblemError(overLimit('wrong_tokens', detail, this.#wrong.getRemainingTTL(network)).problem);
    }
    if (!isRight) this.#wrong.set(network, wrong.add(hashOf(guess.trim())), { noUpdateTTL: true });
  }
}
