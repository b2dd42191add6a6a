import { onAbort } from '#kit';

/** A counting semaphore within one process. Waiters are served in order. */
export class Slots {
  readonly count: number;
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(count: number) {
    this.count = count;
    this.#free = count;
  }

  get busy(): number {
    return this.count - this.#free;
  }

  tryTake(): boolean {
    if (this.#free === 0) return false;
    this.#free--;
    return true;
  }

  /** Waits for a slot. Returns false, without a slot, if the signal aborts first. */
  async take(signal: AbortSignal): Promise<boolean> {
    if (this.tryTake()) return true;
    return new Promise((resolve) => {
      const grant = (): void => {
        withdraw();
        resolve(true);
      };
      this.#waiting.add(grant);
      const withdraw = onAbort(signal, () => {
        this.#waiting.delete(grant);
        resolve(false);
      });
    });
  }

  release(): void {
    const [next] = this.#waiting;
    if (next) this.#waiting.delete(next);
    else this.#free++;
    next?.();
  }
}
