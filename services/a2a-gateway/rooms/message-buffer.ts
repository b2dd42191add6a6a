/** The recent messages that one context has received, and which of them its caller has read. */
import { type ChatMessage, MAX_CHAT_CHARS } from '#contracts';
import { childController, pause } from '#kit';
import type { MessagePage, Poll, ReceivedMessage } from './requests.ts';

const MAX_KEPT_MESSAGES = 100;
/** The most chat messages that one read returns. This many always fit in one NATS message. */
const MAX_PAGE_MESSAGES = 50;

export class MessageBuffer {
  readonly #messages: (ReceivedMessage & { isRead: boolean })[] = [];
  readonly #waiting = new Set<AbortController>();
  #seq = 0;
  #dropped = 0;

  get unheard(): number {
    return this.#messages.filter(({ isRead }) => !isRead).length;
  }

  /** The next sequence number. It follows the clock, so a task's position stays valid after another replica takes over. */
  nextSeq(): number {
    this.#seq = Math.max(this.#seq + 1, Date.now() * 1000);
    return this.#seq;
  }

  add(given: ChatMessage, isLate: boolean): void {
    const message = { ...given, content: given.content.slice(0, MAX_CHAT_CHARS) };
    this.#messages.push({ seq: this.nextSeq(), message, isLate, isRead: false });
    if (this.#messages.length > MAX_KEPT_MESSAGES && !this.#messages.shift()?.isRead) this.#dropped++;
    for (const waiting of this.#waiting) waiting.abort();
  }

  has(other: ChatMessage): boolean {
    return this.#messages.some(({ message }) => isSameMessage(message, other));
  }

  /**
   * Returns the messages after `poll.afterSeq`, waiting if there are none. They stay unread until `markRead`, in case
   * the reader crashes.
   */
  async read(poll: Poll, ...signals: AbortSignal[]): Promise<Omit<MessagePage, 'presence'>> {
    if (this.#after(poll).length === 0) {
      const waiting = childController(...signals);
      this.#waiting.add(waiting);
      await pause(poll.waitMs, waiting.signal);
      this.#waiting.delete(waiting);
      waiting.abort();
    }
    return { heard: this.#after(poll).slice(0, MAX_PAGE_MESSAGES), dropped: this.#dropped };
  }

  /** Marks messages as read, and returns the timestamp up to which every message has been read. */
  markRead(seqs: readonly number[]): string | undefined {
    if (this.#messages[0] && seqs.includes(this.#messages[0].seq)) this.#dropped = 0;
    for (const each of this.#messages) each.isRead ||= seqs.includes(each.seq);
    const firstUnread = this.#messages.findIndex(({ isRead }) => !isRead);
    return this.#messages[(firstUnread < 0 ? this.#messages.length : firstUnread) - 1]?.message.timestamp;
  }

  #after({ afterSeq, onlyUnread }: Poll): ReceivedMessage[] {
    return this.#messages.filter(({ seq, isRead }) => seq > afterSeq && !(onlyUnread && isRead));
  }
}

/** Compares by content, because not every Playground gives its messages ids. */
export function isSameMessage(a: ChatMessage, b: ChatMessage): boolean {
  return a.timestamp === b.timestamp && a.agentId === b.agentId && a.content === b.content;
}
