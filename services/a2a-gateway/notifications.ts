/** Best-effort notifications that a task has changed. Listeners also poll, so a lost notification only delays them. */
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { type Bus, Channel, childController, onAbort, pause } from '#kit';

const changeSchema = z.enum(['report', 'message', 'cancel']);
type Change = z.infer<typeof changeSchema>;

const TASK_CHANGES = { name: 'a2a-tasks', schema: z.object({ hint: changeSchema, replica: z.string() }) };

export class TaskNotifications {
  readonly #replica = randomUUID();
  readonly #channel: Channel<z.infer<typeof TASK_CHANGES.schema>>;
  readonly #listeners = new EventEmitter().setMaxListeners(0);

  constructor(bus: Bus) {
    this.#channel = new Channel(bus, TASK_CHANGES);
  }

  /** Receives the other replicas' notifications until the signal aborts. */
  run(signal: AbortSignal): Promise<void> {
    return this.#channel.listen('*', signal, ({ hint: change, replica }, taskId) => {
      if (replica !== this.#replica) this.#listeners.emit(`task ${taskId}`, change);
    });
  }

  notify(taskId: string, change: Change): void {
    this.#listeners.emit(`task ${taskId}`, change);
    this.#channel.publish(taskId, { hint: change, replica: this.#replica });
  }

  listen(taskId: string, signal: AbortSignal, listener: (change: Change) => void): void {
    this.#listeners.on(`task ${taskId}`, listener);
    onAbort(signal, () => this.#listeners.off(`task ${taskId}`, listener));
  }
}

/** Wakes a polling loop early. A `wake` that comes while the loop is busy makes its next `wait` return at once. */
export class Wakeup {
  #woken = childController();

  wake(): void {
    this.#woken.abort();
  }

  async wait(maxMs: number, signal: AbortSignal): Promise<void> {
    const woken = this.#woken;
    const over = childController(woken.signal, signal);
    await pause(maxMs, over.signal);
    over.abort();
    if (woken === this.#woken && woken.signal.aborted) this.#woken = childController();
  }
}
