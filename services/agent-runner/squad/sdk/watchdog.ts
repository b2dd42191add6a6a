import { childController, onAbort } from '#kit';

/** How long the SDK may go with no model call, tool or hook in progress (see `guard`) before it is killed as hung. */
export const MAX_IDLE_MS = 3 * 60_000;

/**
 * Kills the SDK's process when Agora's own code throws, because the SDK would swallow the error and carry on. It also
 * kills a process that hangs, because the runner would otherwise renew the agent's lease for ever.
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

  /** Wraps any work that the SDK waits for. The SDK is not taken to hang meanwhile, and a rejection kills it. */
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
