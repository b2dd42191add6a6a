import { randomUUID } from 'node:crypto';
import { APPEND_TRANSCRIPT, MAX_TRANSCRIPT_PAGE_CHARS, READ_TRANSCRIPT, START_SESSION } from '#contracts';
import type { Conversation } from '../driver/driver.ts';
import type { HeldLease } from './lease.ts';
import { entriesOf, linesOf, pagesOf } from './pages.ts';

/** An agent's conversation with its model, which the coordinator stores so that any runner can resume it. */
export class Transcript implements Conversation {
  readonly sessionId: string;
  readonly entries: readonly unknown[];
  readonly #held: HeldLease;
  readonly #storedText: string;
  #nextPage: number;
  #appended: Promise<void> = Promise.resolve();

  private constructor(held: HeldLease, sessionId: string, pages: readonly string[]) {
    this.#held = held;
    this.sessionId = sessionId;
    this.#storedText = pages.join('');
    this.entries = entriesOf(this.#storedText);
    this.#nextPage = pages.length;
  }

  static async start(held: HeldLease, format: string, because: string | null): Promise<Transcript> {
    const sessionId = randomUUID();
    await held.demand(START_SESSION, { sessionId, format, because });
    return new Transcript(held, sessionId, []);
  }

  /** Loads a stored transcript. Null when pages are missing. */
  static async read(held: HeldLease, sessionId: string, pageCount: number): Promise<Transcript | null> {
    const pages: string[] = [];
    while (pages.length < pageCount) {
      const more = await held.demand(READ_TRANSCRIPT, { sessionId, page: pages.length });
      if (!more?.length) return null;
      pages.push(...more);
    }
    return new Transcript(held, sessionId, pages);
  }

  /** Whether the transcript from earlier turns contains this text. The text must need no JSON escaping. */
  mentions(words: string): boolean {
    return this.#storedText.includes(words);
  }

  /** Stores the entries as new pages. After one append has failed, all later ones fail, so the pages have no gap. */
  append(entries: readonly unknown[]): Promise<void> {
    const pages = pagesOf(linesOf(entries), MAX_TRANSCRIPT_PAGE_CHARS);
    this.#appended = this.#appended.then(async () => {
      const { sessionId } = this;
      for (const text of pages)
        await this.#held.demand(APPEND_TRANSCRIPT, { sessionId, page: this.#nextPage++, text });
    });
    // Avoid an unhandled rejection if the caller does not await this append. Its next append reports the same failure.
    this.#appended.catch(() => {});
    return this.#appended;
  }
}
