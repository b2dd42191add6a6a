import { childController } from '#kit';

/**
 * Ends the SDK's process at the first failure of our own. The SDK would catch it in a tool, a hook or the
 * store, tell the model or nobody, and go on.
 */
export class Halt {
  readonly signal: AbortSignal;
  readonly #controller: AbortController;
  #failure: { error: unknown } | null = null;

  constructor(parent: AbortSignal) {
    this.#controller = childController(parent);
    this.signal = this.#controller.signal;
  }

  async guard<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      if (!this.signal.aborted) this.#failure = { error };
      this.release();
      throw error;
    }
  }

  release(): void {
    this.#controller.abort();
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }
}
