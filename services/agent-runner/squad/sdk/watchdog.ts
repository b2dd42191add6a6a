import { childController, onAbort } from '#kit';

/** All that takes long is ours: model calls, tools and hooks. Between them the SDK needs moments. */
export const MAX_IDLE_MS = 3 * 60_000;

/**
 * Ends the SDK's process at the first failure of our own, which the SDK would catch, tell the model or nobody,
 * and go on. Ends it too when it hangs, since the runner would renew the agent's lease for ever.
 */
export class Watchdog {
  readonly signal: AbortSignal;
  readonly #controller: AbortController;
  readonly #idle: NodeJS.Timeout;
  #failure: { error: unknown } | null = null;
  #working = 0;

  constructor(parent: AbortSignal) {
    this.#controller = childController(parent);
    this.signal = this.#controller.signal;
    this.#idle = setInterval(() => {
      if (this.#working === 0) this.#fail(new Error('The Claude Agent SDK hung, and was ended.'));
    }, MAX_IDLE_MS);
    onAbort(this.signal, () => clearInterval(this.#idle));
  }

  /** For everything that the SDK waits for. */
  async guard<T>(work: Promise<T>): Promise<T> {
    this.#working++;
    try {
      return await work;
    } catch (error) {
      this.#fail(error);
      throw error;
    } finally {
      this.#working--;
      if (!this.signal.aborted) this.#idle.refresh();
    }
  }

  release(): void {
    this.#controller.abort();
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }

  #fail(error: unknown): void {
    if (!this.signal.aborted) this.#failure = { error };
    this.release();
  }
}
