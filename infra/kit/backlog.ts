/** Holds unfinished work under a limit, without counting it for every start. */

const COUNT_EVERY_MS = 250;

/** Shares one call of `read`, and then its answer for `keepMs`. A failure is not kept. */
export function recently<Value>(keepMs: number, read: () => Promise<Value>): () => Promise<Value> {
  let answer: Promise<Value> | null = null;
  let expiresAt = 0;
  return () => {
    if (answer && performance.now() < expiresAt) return answer;
    expiresAt = Number.POSITIVE_INFINITY;
    answer = read();
    answer.then(
      () => (expiresAt = performance.now() + keepMs),
      () => (expiresAt = 0),
    );
    return answer;
  };
}

/**
 * What this replica has begun since the last count is added to it, so a burst cannot slip through. What
 * other replicas have begun shows only in the next count.
 */
export class Backlog {
  readonly #count: () => Promise<{ unfinished: number; begunBefore: number }>;
  #begun = 0;
  #beginning = 0;

  constructor(countUnfinished: () => Promise<number>) {
    this.#count = recently(COUNT_EVERY_MS, async () => {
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
