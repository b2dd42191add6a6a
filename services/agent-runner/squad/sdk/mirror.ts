import { EventEmitter, once } from 'node:events';
import type { SessionStore } from '@anthropic-ai/claude-agent-sdk';
import type { Conversation } from '../driver/driver.ts';
import { type Entry, entrySchema, toolUsesOf } from './entries.ts';
import type { Watchdog } from './watchdog.ts';

/** The SDK hands over its new entries about every 100 ms. */
const MAX_MIRROR_LAG_MS = 30_000;

/** Stores the transcript as the SDK's process writes it. */
export class Mirror implements SessionStore {
  readonly #conversation: Conversation;
  readonly #watchdog: Watchdog;
  readonly #stopMessage: string;
  readonly #arrivals = new EventEmitter();
  readonly #toolUseIds = new Set<string>();
  /** The parent of each entry that was left out, which its children get instead. */
  readonly #leftOut = new Map<string, Entry['parentUuid']>();
  #stored: Promise<void> = Promise.resolve();

  constructor(conversation: Conversation, watchdog: Watchdog, stopMessage: string) {
    this.#conversation = conversation;
    this.#watchdog = watchdog;
    this.#stopMessage = stopMessage;
  }

  /** Given entries, the SDK copies them to a folder of its own, which a killed runner would leave behind. */
  async load(): Promise<null> {
    return null;
  }

  /** Does not wait: the SDK gives a store a minute, and the coordinator may be away for longer. */
  async append({ subpath }: { subpath?: string }, batch: unknown[]): Promise<void> {
    if (subpath !== undefined || this.#watchdog.signal.aborted) return;
    // What has no uuid is the SDK's bookkeeping, such as its running cost.
    const entries = batch.flatMap((each) => entrySchema.safeParse(each).data ?? []).flatMap(this.#kept, this);
    if (entries.length === 0) return;
    this.#stored = this.#watchdog.guard(this.#conversation.append(entries));
    this.#stored.catch(() => {});
    for (const { id } of entries.flatMap(toolUsesOf)) {
      this.#toolUseIds.add(id);
      this.#arrivals.emit(`call ${id}`);
    }
  }

  /** Resolves once the model's call is durable, so that a resumed agent finds it under the same id. */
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

  /** A failed call is made again by a later turn, whose model need not hear of it. */
  #kept(given: Entry): Entry[] {
    const parent = given.parentUuid ?? '';
    const entry = this.#leftOut.has(parent) ? { ...given, parentUuid: this.#leftOut.get(parent) } : given;
    if (!entry.isApiErrorMessage && !JSON.stringify(entry).includes(this.#stopMessage)) return [entry];
    this.#leftOut.set(entry.uuid, entry.parentUuid);
    return [];
  }
}
