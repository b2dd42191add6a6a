/** Word that a task has changed, so that nobody waits for their next poll. A lost hint costs only time. */
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { type Bus, Channel, childController, onAbort, pause } from '#kit';

const hintSchema = z.enum(['report', 'message', 'cancel']);
type Hint = z.infer<typeof hintSchema>;

const TASK_HINTS = { name: 'a2a-tasks', schema: z.object({ hint: hintSchema, replica: z.string() }) };

export class Hints {
  readonly #replica = randomUUID();
  readonly #channel: Channel<z.infer<typeof TASK_HINTS.schema>>;
  readonly #listeners = new EventEmitter().setMaxListeners(0);

  constructor(bus: Bus) {
    this.#channel = new Channel(bus, TASK_HINTS);
  }

  /** Hears the other replicas, until the signal aborts. */
  run(signal: AbortSignal): Promise<void> {
    return this.#channel.listen('*', signal, ({ hint, replica }, taskId) => {
      if (replica !== this.#replica) this.#listeners.emit(`task ${taskId}`, hint);
    });
  }

  say(taskId: string, hint: Hint): void {
    this.#listeners.emit(`task ${taskId}`, hint);
    this.#channel.say(taskId, { hint, replica: this.#replica });
  }

  listen(taskId: string, signal: AbortSignal, hear: (hint: Hint) => void): void {
    this.#listeners.on(`task ${taskId}`, hear);
    onAbort(signal, () => this.#listeners.off(`task ${taskId}`, hear));
  }
}

/** Wakes a loop that looks and then waits. A ring that comes while it looks is kept for its next wait. */
export class Bell {
  #rung = childController();

  ring(): void {
    this.#rung.abort();
  }

  async wait(maxMs: number, signal: AbortSignal): Promise<void> {
    const rung = this.#rung;
    const over = childController(rung.signal, signal);
    await pause(maxMs, over.signal);
    over.abort();
    if (rung === this.#rung && rung.signal.aborted) this.#rung = childController();
  }
}
