/** Limits how much work is unfinished, without a count in the store before every start. */
import { memoizeFor } from './async.ts';

const COUNT_EVERY_MS = 250;

/**
 * Work that this replica started since the last count is added to that count, so a burst cannot pass the limit. Work
 * that other replicas started appears only in the next count.
 */
export class Backlog {
  readonly #count: () => Promise<{ unfinished: number; begunBefore: number }>;
  #begun = 0;
  #beginning = 0;

  constructor(countUnfinished: () => Promise<number>) {
    this.#count = memoizeFor(COUNT_EVERY_MS, async () => {
      const begunBefore = this.#begun;
      return { unfinished: await countUnfinished(), begunBefore };
    });
  }

  /** Calls `begin`, unless `max` pieces of work are already unfinished. In that case the result is null. */
  async admit<Value>(max: number, begin: () => Promise<Value>): Promise<{ begun: Value } | null> {
    const { unfinished, begunBefore } = await this.#count();
    if (unfinished + this.#begun - begunBefore + this.#beginning >= max) return null;
    this.#beginning++;
    try {
      return { begun: await begin() };
    } finally {
      this.#beginning--;
      this.#begun++;
    }
  }
}
