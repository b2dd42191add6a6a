import { EventEmitter, once } from 'node:events';
import type { SessionStore } from '@anthropic-ai/claude-agent-sdk';
import type { Conversation } from '../driver/driver.ts';
import { type Entry, entrySchema, toolUsesOf } from './entries.ts';
import type { Watchdog } from './watchdog.ts';

/** How long a tool call waits for the SDK to hand over its transcript entry. That usually takes about 100 ms. */
const MAX_MIRROR_LAG_MS = 30_000;

/** Copies the SDK's transcript to the coordinator as the SDK's process writes it. */
export class Mirror implements SessionStore {
  readonly #conversation: Conversation;
  readonly #watchdog: Watchdog;
  readonly #stopMessage: string;
  readonly #arrivals = new EventEmitter();
  readonly #toolUseIds = new Set<string>();
  /** Maps each dropped entry to its parent, so that the entry's children can be attached to that parent. */
  readonly #leftOut = new Map<string, Entry['parentUuid']>();
  #stored: Promise<void> = Promise.resolve();

  constructor(conversation: Conversation, watchdog: Watchdog, stopMessage: string) {
    this.#conversation = conversation;
    this.#watchdog = watchdog;
    this.#stopMessage = stopMessage;
  }

  /** Always null, or the SDK would copy the transcript to a folder of its own, which a killed runner leaves behind. */
  async load(): Promise<null> {
    return null;
  }

  /** Stores new entries without waiting: the SDK times out in a minute, and the coordinator may be down longer. */
  async append({ subpath }: { subpath?: string }, batch: unknown[]): Promise<void> {
    if (subpath !== undefined || this.#watchdog.signal.aborted) return;
    // Entries without a uuid are the SDK's bookkeeping, such as its running cost, and are not stored.
    const entries = batch.flatMap((each) => entrySchema.safeParse(each).data ?? []).flatMap(this.#kept, this);
    if (entries.length === 0) return;
    this.#stored = this.#watchdog.guard(this.#conversation.append(entries));
    this.#stored.catch(() => {});
    for (const { id } of entries.flatMap(toolUsesOf)) {
      this.#toolUseIds.add(id);
      this.#arrivals.emit(`call ${id}`);
    }
  }

  /** Resolves once the tool call is stored, so that a resumed agent finds the call under the same id. */
  async holds(toolUseId: string): Promise<void> {
    if (!this.#toolUseIds.has(toolUseId)) {
      const signal = AbortSignal.timeout(MAX_MIRROR_LAG_MS);
      await once(this.#arrivals, `call ${toolUseId}`, { signal }).catch(() => {
        throw new Error('The Claude Agent SDK did not hand over its transcript, so a tool was not run.');
      });
    }
    await this.#stored;
  }

  async settled(): Promise<void> {
    await this.#stored.catch(() => {});
  }

  /** Drops the entries of failed model calls. A later turn makes the call again, and its model need not see them. */
  #kept(given: Entry): Entry[] {
    const parent = given.parentUuid ?? '';
    const entry = this.#leftOut.has(parent) ? { ...given, parentUuid: this.#leftOut.get(parent) } : given;
    if (!entry.isApiErrorMessage && !JSON.stringify(entry).includes(this.#stopMessage)) return [entry];
    this.#leftOut.set(entry.uuid, entry.parentUuid);
    return [];
  }
}
