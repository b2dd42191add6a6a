import type { KV, KvEntry } from 'nats';
import type { BucketSpec } from '#contracts';
import { onAbort } from '../async/async.ts';
import type { Bus } from './bus.ts';
import { decode } from './decode.ts';
import { untilElection } from './elections.ts';
import { nullOnConflict } from './errors.ts';

export interface Entry<Value> {
  value: Value;
  /** The bucket-wide number of the write that stored this value. A later write has a higher number. */
  revision: number;
}

const bound = new WeakMap<object, Map<string, KV>>();

export interface Watcher<Value> {
  onLoading(): void;
  onEntry(key: string, entry: Entry<Value | null>): void;
  onLoaded(): void;
}

/** A typed key-value bucket in NATS. */
export class Bucket<Value> {
  readonly #bus: Bus;
  readonly #spec: BucketSpec<Value>;

  constructor(bus: Bus, spec: BucketSpec<Value>) {
    this.#bus = bus;
    this.#spec = spec;
  }

  async get(key: string): Promise<Entry<Value> | null> {
    const entry = await (await this.#open()).get(key);
    const value = entry && this.#valueOf(entry);
    return entry && value !== null ? { value, revision: entry.revision } : null;
  }

  async put(key: string, value: Value): Promise<void> {
    await (await this.#open()).put(key, JSON.stringify(value));
  }

  /** Compare-and-set: stores the value if the key is at `revision` (0 for none). Returns the new revision or null. */
  async replace(key: string, value: Value, revision: number): Promise<number | null> {
    const bucket = await this.#open();
    return nullOnConflict(() => bucket.put(key, JSON.stringify(value), { previousSeq: revision }));
  }

  /** Stores the value unless the key already has one. Returns the value that the key then has. */
  async claim(key: string, value: Value): Promise<Value> {
    if ((await this.replace(key, value, 0)) !== null) return value;
    return (await this.get(key))?.value ?? value;
  }

  /** The key's value or null, and the revision to pass to `replace`. */
  async read(key: string): Promise<Entry<Value | null>> {
    const entry = await (await this.#open()).get(key);
    // Throw on an unreadable value. Treating it as absent would let the caller overwrite it.
    const value = entry?.operation === 'PUT' ? this.#spec.schema.parse(entry.json()) : null;
    return { value, revision: entry?.revision ?? 0 };
  }

  /** On each connection, reports every entry, calls `onLoaded`, then reports each change. A deletion has value null. */
  watch(signal: AbortSignal, watcher: Watcher<Value>): Promise<void> {
    return this.#bus.keep(`Watching ${this.#spec.name}`, signal, async ({ nats }, linked) => {
      const term = untilElection(nats, { stream: `KV_${this.#spec.name}` }, linked);
      watcher.onLoading();
      const changes = await (await this.#open()).watch({ initializedFn: () => watcher.onLoaded() });
      onAbort(term, () => changes.stop());
      for await (const entry of changes) {
        watcher.onEntry(entry.key, { value: this.#valueOf(entry), revision: entry.revision });
      }
    });
  }

  /** Deletes the key if it is still at this revision. */
  async deleteAt(key: string, revision: number): Promise<void> {
    const bucket = await this.#open();
    await nullOnConflict(() => bucket.delete(key, { previousSeq: revision }));
  }

  async delete(key: string): Promise<void> {
    await (await this.#open()).delete(key);
  }

  /**
   * Deletes the key without leaving a delete marker, which every listing would read until it expired. With
   * `upToRevision`, a value that was stored after that revision is kept.
   */
  async purge(key: string, upToRevision?: number): Promise<void> {
    const { name } = this.#spec;
    const seq = upToRevision === undefined ? undefined : upToRevision + 1;
    await this.#bus.link.manager.streams.purge(`KV_${name}`, { filter: `$KV.${name}.${key}`, seq });
  }

  async values(): Promise<Value[]> {
    return (await this.entries()).map(({ value }) => value);
  }

  /** All entries, or those whose keys start with `under`, which ends in a dot. */
  async entries(under = ''): Promise<Entry<Value>[]> {
    const keys = await this.keys(under);
    // Open the bucket first, or each of the concurrent reads would open it.
    await this.#open();
    const entries = await Promise.all(keys.map((key) => this.get(key)));
    return entries.filter((entry) => entry !== null);
  }

  /** Lists the keys that start with `under`, including those that were deleted but not purged. */
  async keys(under = ''): Promise<string[]> {
    // Listing the stream's subjects needs no consumer, unlike the client's `keys()`.
    const prefix = `$KV.${this.#spec.name}.`;
    const { state } = await this.#bus.link.manager.streams.info(`KV_${this.#spec.name}`, {
      subjects_filter: `${prefix}${under}>`,
    });
    return Object.keys(state.subjects ?? {}).map((subject) => subject.slice(prefix.length));
  }

  #valueOf(entry: KvEntry): Value | null {
    if (entry.operation !== 'PUT') return null;
    return decode(this.#spec.schema, { subject: entry.key, string: () => entry.string() }, this.#bus.log);
  }

  /** Opening a bucket takes a round trip, so the handle is cached for each connection. */
  async #open(): Promise<KV> {
    const { jetstream } = this.#bus.link;
    const { name } = this.#spec;
    const ofLink = bound.get(jetstream) ?? new Map<string, KV>();
    bound.set(jetstream, ofLink);
    const bucket = ofLink.get(name) ?? (await jetstream.views.kv(name, { bindOnly: true }));
    ofLink.set(name, bucket);
    return bucket;
  }
}
