import type { ChannelSpec } from '#contracts';
import { aborted } from '../async/async.ts';
import type { Bus } from './bus.ts';
import { decode } from './decode.ts';

/** Says things about a topic to whoever listens now. What is said while NATS is away is dropped. */
export class Channel<Value> {
  readonly #bus: Bus;
  readonly #spec: ChannelSpec<Value>;

  constructor(bus: Bus, spec: ChannelSpec<Value>) {
    this.#bus = bus;
    this.#spec = spec;
  }

  publish(topic: string, value: Value): void {
    const nats = this.#bus.connected ? this.#bus.link.nats : null;
    if (nats && !nats.isClosed()) nats.publish(this.#subject(topic), JSON.stringify(value));
  }

  /** Hears one topic, or `*` for all, until the signal aborts. */
  listen(topic: string, signal: AbortSignal, hear: (value: Value, topic: string) => void): Promise<void> {
    const prefix = this.#subject('');
    const schema = this.#spec.schema.transform((value) => ({ value }));
    return this.#bus.keep(`Listening for ${this.#spec.name}`, signal, async ({ nats }, linked) => {
      const subscription = nats.subscribe(this.#subject(topic), {
        callback: (error, message) => {
          // What an outside push consumer aims here is empty or keeps its own subject.
          if (error || !message.subject.startsWith(prefix) || message.data.length === 0) return;
          const heard = decode(schema, message, this.#bus.log);
          if (heard) hear(heard.value, message.subject.slice(prefix.length));
        },
      });
      await aborted(linked);
      subscription.unsubscribe();
    });
  }

  #subject(topic: string): string {
    return `agora.private.v1.channel.${this.#spec.name}.${topic}`;
  }
}
