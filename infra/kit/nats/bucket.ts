import type { KV } from 'nats';
import type { BucketSpec } from '#contracts';
import { onAbort } from '../async/async.ts';
import type { Bus } from './bus.ts';
import { decode } from './decode.ts';
import { untilElection } from './elections.ts';
import { nullOnConflict } from './errors.ts';

export interface Entry<Value> {
  value: Value;
  /** Grows with every write to the bucket. */
  revision: number;
}

const bound = new WeakMap<object, Map<string, KV>>();

export interface Watcher<Value> {
  onLoading(): void;
  onEntry(key: string, entry: Entry<Value | null>): void;
  onLoaded(): void;
}

/** A key-value bucket whose entries expire. */
export class Bucket<Value> {
  readonly #bus: Bus;
  readonly #spec: BucketSpec<Value>;

  constructor(bus: Bus, spec: BucketSpec<Value>) {
    this.#bus = bus;
    this.#spec = spec;
  }

  async get(key: string): Promise<Entry<Value> | null> {
    return this.#get(await this.#open(), key);
  }

  async put(key: string, value: Value): Promise<void> {
    await (await this.#open()).put(key, JSON.stringify(value));
  }

  /** Stores the value if the key is still at this revision (0 for none). Gives the new revision, or else null. */
  async replace(key: string, value: Value, revision: number): Promise<number | null> {
    const bucket = await this.#open();
    return nullOnConflict(() => bucket.put(key, JSON.stringify(value), { previousSeq: revision }));
  }

  /** Stores the value unless the key has one, and gives whichever is there then. */
  async claim(key: string, value: Value): Promise<Value> {
    if ((await this.replace(key, value, 0)) !== null) return value;
    return (await this.#get(await this.#open(), key))?.value ?? value;
  }

  /** The key's value, if it has one, and the revision that `replace` must name. */
  async read(key: string): Promise<Entry<Value | null>> {
    const entry = await (await this.#open()).get(key);
    // Unlike a listing, this throws on a value that it cannot read, which would otherwise be overwritten.
    const value = entry?.operation === 'PUT' ? this.#spec.schema.parse(entry.json()) : null;
    return { value, revision: entry?.revision ?? 0 };
  }

  /** On every connection, hears all entries, then `onLoaded`, then each change. A deleted key's value is null. */
  watch(signal: AbortSignal, watcher: Watcher<Value>): Promise<void> {
    return this.#bus.keep(`Watching ${this.#spec.name}`, signal, async ({ nats }, linked) => {
      const term = untilElection(nats, { stream: `KV_${this.#spec.name}` }, linked);
      watcher.onLoading();
      const changes = await (await this.#open()).watch({ initializedFn: () => watcher.onLoaded() });
      onAbort(term, () => changes.stop());
      for await (const entry of changes) {
        const message = { subject: entry.key, string: () => entry.string() };
        const value = entry.operation === 'PUT' ? decode(this.#spec.schema, message, this.#bus.log) : null;
        watcher.onEntry(entry.key, { value, revision: entry.revision });
      }
    });
  }

  /** Deletes the key if it is still at this revision. */
  async deleteAt(key: string, revision: number): Promise<void> {
    const bucket = await this.#open();
    await nullOnConflict(() => bucket.delete(key, { previousSeq: revision }));
  }

  /** As `purge`, but spares a value that was stored after this revision. */
  async purgeUpTo(key: string, revision: number): Promise<void> {
    const { name } = this.#spec;
    await this.#bus.link.manager.streams.purge(`KV_${name}`, {
      filter: `$KV.${name}.${key}`,
      seq: revision + 1,
    });
  }

  async delete(key: string): Promise<void> {
    await (await this.#open()).delete(key);
  }

  /** Deletes without leaving a marker, which every listing would have to read until it expired. */
  async purge(key: string): Promise<void> {
    const { name } = this.#spec;
    await this.#bus.link.manager.streams.purge(`KV_${name}`, { filter: `$KV.${name}.${key}` });
  }

  async values(): Promise<Value[]> {
    return (await this.entries()).map(({ value }) => value);
  }

  /** All entries, or those whose keys start with `under`, which ends in a dot. */
  async entries(under = ''): Promise<Entry<Value>[]> {
    const keys = await this.keys(under);
    if (keys.length === 0) return [];
    const bucket = await this.#open();
    const entries = await Promise.all(keys.map((key) => this.#get(bucket, key)));
    return entries.filter((entry) => entry !== null);
  }

  /** Keys that were deleted, and not purged, are among them. */
  async keys(under = ''): Promise<string[]> {
    // Listing the stream's subjects needs no consumer, unlike the client's `keys()`.
    const prefix = `$KV.${this.#spec.name}.`;
    const { state } = await this.#bus.link.manager.streams.info(`KV_${this.#spec.name}`, {
      subjects_filter: `${prefix}${under}>`,
    });
    return Object.keys(state.subjects ?? {}).map((subject) => subject.slice(prefix.length));
  }

  async #get(bucket: KV, key: string): Promise<Entry<Value> | null> {
    const entry = await bucket.get(key);
    if (entry?.operation !== 'PUT') return null;
    const value = decode(this.#spec.schema, { subject: key, string: () => entry.string() }, this.#bus.log);
    return value === null ? null : { value, revision: entry.revision };
  }

  /** Binding costs a round trip, so it is done once for each connection. */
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
