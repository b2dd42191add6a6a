import { childController, type Logger, onAbort } from '#kit';

/** How long after the stop signal the runner first logs what it is waiting for. Quick work has ended by then. */
const FIRST_REPORT_AFTER_MS = 300;
const REPORT_EVERY_MS = 30_000;
const MAX_NAMED = 8;

/** Graceful shutdown: gives a stopping runner time to finish its paid calls, and logs which ones it is waiting for. */
export class Drain {
  /** Aborts when the time allowed for finishing calls has run out, or the operator forces the stop. */
  readonly over: AbortSignal;
  readonly #log: Logger;
  readonly #underWay = new Set<{ what: string }>();

  constructor(log: Logger, stopping: AbortSignal, hurry: AbortSignal, limitMs: number) {
    const over = childController(hurry);
    this.over = over.signal;
    this.#log = log;
    onAbort(stopping, () => {
      setTimeout(() => over.abort(), limitMs).unref();
      setTimeout(() => this.#keepReporting(), FIRST_REPORT_AFTER_MS).unref();
      onAbort(this.over, () => this.#report('warn', 'Cutting short, to be called again'));
    });
  }

  get underWay(): string[] {
    return [...this.#underWay].map(({ what }) => what);
  }

  /** Lists `what` as work in progress until the returned function is called. */
  awaits(what: string): () => void {
    const work = { what };
    this.#underWay.add(work);
    return () => void this.#underWay.delete(work);
  }

  #keepReporting(): void {
    if (this.#underWay.size === 0 || this.over.aborted) return;
    this.#report('info', 'Stopping, but waiting for');
    setTimeout(() => this.#keepReporting(), REPORT_EVERY_MS).unref();
  }

  #report(level: 'info' | 'warn', lead: string): void {
    const named = this.underWay.slice(0, MAX_NAMED);
    const more = this.#underWay.size - named.length;
    if (named.length > 0)
      this.#log[level](`${lead}: ${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}`);
  }
}
