/** Holds unfinished work under a limit, without counting it for every start. */
import { memoizeFor } from './async.ts';

const COUNT_EVERY_MS = 250;

/**
 * What this replica has begun since the last count is added to it, so a burst cannot slip through. What
 * other replicas have begun shows only in the next count.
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

  /** Null, with nothing begun, when `max` are unfinished. */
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
