import { LRUCache } from 'lru-cache';
import { overLimit } from '#contracts';
import { networkOf } from '#kit';
import { ProblemError } from '../http/problems.ts';
import { hashOf } from '../keys/store.ts';

export const MAX_WRONG_TOKENS = 20;
const REMEMBER_MS = 60_000;
const MAX_ADDRESSES = 10_000;

/** Slows the guessing of AGORA_TOKEN. A client that repeats one stale token has guessed once. */
export class GuessLimiter {
  readonly #wrong = new LRUCache<string, Set<string>>({ max: MAX_ADDRESSES, ttl: REMEMBER_MS });

  /** Past the limit the right token is refused too, or the answer would still tell it from a wrong one. */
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
