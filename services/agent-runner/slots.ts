import { Semaphore } from 'es-toolkit';
import { onAbort } from '#kit';

/** A semaphore within one process, whose waiters can give up. They are served in order. */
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
        // A waiter that gave up keeps its place in the queue, and passes the slot on.
        if (signal.aborted) this.release();
        else resolve(true);
      });
    });
  }
}
