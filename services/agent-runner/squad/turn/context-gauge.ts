import { promptTokensOf, type Usage } from '#contracts';

const WARN_AT_SHARE = 0.8;

export const CHECKPOINT_WARNING =
  '[CONTEXT] This conversation is nearly full, and you will soon start afresh. Call checkpoint now, with all that you need to go on.';

/** Tracks how full a conversation is, from the token count that the provider reported for the last call. */
export class ContextGauge {
  readonly #limitTokens: number;
  #tokens: number;
  #hasWarned: boolean;
  #openingTokens: number | null = null;

  constructor(limitTokens: number, resumed = { tokens: 0, hasWarned: false }) {
    this.#limitTokens = limitTokens;
    this.#tokens = resumed.tokens;
    this.#hasWarned = resumed.hasWarned;
  }

  /** Whether the conversation is over its token limit. A fresh one never is, so it always gets at least one call. */
  get isFull(): boolean {
    return this.#tokens > this.#limitTokens;
  }

  /** The size of a fresh conversation's first prompt if that alone is over the limit, or else null. */
  get oversizedOpeningTokens(): number | null {
    return (this.#openingTokens ?? 0) > this.#limitTokens ? this.#openingTokens : null;
  }

  count(usage: Usage): void {
    if (usage.isAside) return;
    if (this.#tokens === 0) this.#openingTokens = promptTokensOf(usage);
    this.#tokens = promptTokensOf(usage) + usage.outputTokens;
  }

  /** Returns the checkpoint warning the first time that the conversation is nearly full, and otherwise ''. */
  takeWarning(): string {
    if (this.#hasWarned || this.#tokens < this.#limitTokens * WARN_AT_SHARE) return '';
    this.#hasWarned = true;
    return CHECKPOINT_WARNING;
  }
}
