/** What one context has heard lately, and which of that its caller has been given. */
import { type ChatMessage, MAX_CHAT_CHARS } from '#contracts';
import { childController, pause } from '#kit';
import type { Heard, HeardPage, Poll } from './requests.ts';

const MAX_KEPT_MESSAGES = 100;
/** As many as are sure to fit one NATS message. */
const MAX_PAGE_MESSAGES = 50;

export class Hearing {
  readonly #kept: (Heard & { isGiven: boolean })[] = [];
  readonly #waiting = new Set<AbortController>();
  #seq = 0;
  #dropped = 0;

  get unheard(): number {
    return this.#kept.filter(({ isGiven }) => !isGiven).length;
  }

  /** It follows the clock, so that a task's place still means something after another replica takes over. */
  nextSeq(): number {
    this.#seq = Math.max(this.#seq + 1, Date.now() * 1000);
    return this.#seq;
  }

  add(given: ChatMessage, isLate: boolean): void {
    const message = { ...given, content: given.content.slice(0, MAX_CHAT_CHARS) };
    this.#kept.push({ seq: this.nextSeq(), message, isLate, isGiven: false });
    if (this.#kept.length > MAX_KEPT_MESSAGES && !this.#kept.shift()?.isGiven) this.#dropped++;
    for (const waiting of this.#waiting) waiting.abort();
  }

  has(other: ChatMessage): boolean {
    return this.#kept.some(({ message }) => isSameMessage(message, other));
  }

  /** Reading takes nothing away, since the reader may die before it has stored what it read. */
  async read(poll: Poll, ...signals: AbortSignal[]): Promise<Omit<HeardPage, 'presence'>> {
    if (this.#behind(poll).length === 0) {
      const waiting = childController(...signals);
      this.#waiting.add(waiting);
      await pause(poll.waitMs, waiting.signal);
      this.#waiting.delete(waiting);
      waiting.abort();
    }
    return { heard: this.#behind(poll).slice(0, MAX_PAGE_MESSAGES), dropped: this.#dropped };
  }

  /** Gives the time of the latest message before which nothing is unheard. */
  markGiven(seqs: readonly number[]): string | undefined {
    if (this.#kept[0] && seqs.includes(this.#kept[0].seq)) this.#dropped = 0;
    for (const each of this.#kept) each.isGiven ||= seqs.includes(each.seq);
    const firstUnheard = this.#kept.findIndex(({ isGiven }) => !isGiven);
    return this.#kept[(firstUnheard < 0 ? this.#kept.length : firstUnheard) - 1]?.message.timestamp;
  }

  #behind({ afterSeq, onlyUnheard }: Poll): Heard[] {
    return this.#kept.filter(({ seq, isGiven }) => seq > afterSeq && !(onlyUnheard && isGiven));
  }
}

/** Not every Playground gives its messages ids. */
export function isSameMessage(a: ChatMessage, b: ChatMessage): boolean {
  return a.timestamp === b.timestamp && a.agentId === b.agentId && a.content === b.content;
}
