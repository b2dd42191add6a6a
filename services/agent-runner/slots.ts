import { Semaphore } from 'es-toolkit';
import { onAbort } from '#kit';

/** A semaphore that limits how much work this process does at once. Waiters are served in order, and can give up. */
export class Slots extends Semaphore {
  get busy(): number {
    return this.capacity - this.available;
  }

  tryTake(): boolean {
    if (this.available === 0) return false;
    void this.acquire();
    return true;
  }

  /** Waits for a slot. Returns false, without a slot, if the signal aborts first. */
  async take(signal: AbortSignal): Promise<boolean> {
    if (this.tryTake()) return true;
    return new Promise((resolve) => {
      const withdraw = onAbort(signal, () => resolve(false));
      void this.acquire().then(() => {
        withdraw();
        // A waiter that gave up cannot leave the semaphore's queue, so it releases the slot as soon as it gets it.
        if (signal.aborted) this.release();
        else resolve(true);
      });
    });
  }
}
