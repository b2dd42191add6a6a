import { createHash } from 'node:crypto';

/** Seeded random choices. Each purpose has its own sequence, so drawing more for one does not change another. */
export class Random {
  readonly #name: string;
  #drawn = 0;

  constructor(seed: number, purpose: string) {
    this.#name = `${seed}/${purpose}`;
  }

  /** A whole number from `min` to `max`, both included. */
  between(min: number, max: number): number {
    const bits = createHash('sha256')
      .update(`${this.#name}/${this.#drawn++}`)
      .digest()
      .readUInt32BE();
    return min + (bits % (max - min + 1));
  }

  oneIn(count: number): boolean {
    return this.between(1, count) === 1;
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[this.between(0, Math.max(0, items.length - 1))];
    if (item === undefined) throw new RangeError('There is nothing to pick from');
    return item;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const ranked = items.map((item) => ({ item, rank: this.between(0, 2 ** 31) }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }
}
