/** Caps the amount of unfinished work, such as running matches, without querying the store before every start. */
import { memoizeFor } from './async.ts';

const COUNT_EVERY_MS = 250;

/**
 * Admits new work while the unfinished work is below a limit. The store's count is cached, and this replica's starts
 * since then are added to it. Other replicas' starts appear only in the next count.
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
