import type { KV } from 'nats';
import type { BucketSpec } from '#contracts';
import type { Bus } from './bus.ts';
import { decode } from './decode.ts';
import { nullOn, WRONG_LAST_SEQUENCE } from './nats-errors.ts';

/** A key-value bucket whose entries expire. */
export class Bucket<Value> {
  readonly #bus: Bus;
  readonly #spec: BucketSpec<Value>;

  constructor(bus: Bus, spec: BucketSpec<Value>) {
    this.#bus = bus;
    this.#spec = spec;
  }

  async put(key: string, value: Value): Promise<void> {
    await (await this.#open()).put(key, JSON.stringify(value));
  }

  /** Stores the value unless the key has one, and gives whichever is there then. */
  async claim(key: string, value: Value): Promise<Value> {
    const bucket = await this.#open();
    const created = await nullOn(
      WRONG_LAST_SEQUENCE,
      bucket.put(key, JSON.stringify(value), { previousSeq: 0 }),
    );
    return (created === null ? await this.#get(bucket, key) : null) ?? value;
  }

  async delete(key: string): Promise<void> {
    await (await this.#open()).delete(key);
  }

  async values(): Promise<Value[]> {
    // Listing the stream's subjects needs no consumer, unlike the client's `keys()`.
    const prefix = `$KV.${this.#spec.name}.`;
    const { state } = await this.#bus.link.manager.streams.info(`KV_${this.#spec.name}`, {
      subjects_filter: `${prefix}>`,
    });
    const bucket = await this.#open();
    const keys = Object.keys(state.subjects ?? {}).map((subject) => subject.slice(prefix.length));
    const values = await Promise.all(keys.map((key) => this.#get(bucket, key)));
    return values.filter((value) => value !== null);
  }

  async #get(bucket: KV, key: string): Promise<Value | null> {
    const entry = await bucket.get(key);
    if (entry?.operation !== 'PUT') return null;
    return decode(this.#spec.schema, { subject: key, string: () => entry.string() }, this.#bus.log);
  }

  #open(): Promise<KV> {
    return this.#bus.link.jetstream.views.kv(this.#spec.name, { bindOnly: true });
  }
}
