import { childController, type Logger, onAbort } from '#kit';

/** Work that costs nothing has ended by then. */
const FIRST_REPORT_AFTER_MS = 300;
const REPORT_EVERY_MS = 30_000;
const MAX_NAMED = 8;

/** The time that a stopping runner has to finish what is paid for, and the account of what it waits for. */
export class Drain {
  /** Aborts when the runner can wait no longer. */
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

  /** Counts this work as under way, until the returned function is called. */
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
