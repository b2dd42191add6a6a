import type { ChannelSpec } from '#contracts';
import { aborted } from '../async/async.ts';
import type { Bus } from './bus.ts';
import { decode } from './decode.ts';

/** Best-effort publish and subscribe, by topic. A value that is published while NATS is down is dropped. */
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

  /** Subscribes to one topic, or to all with `*`, until the signal aborts. */
  listen(topic: string, signal: AbortSignal, hear: (value: Value, topic: string) => void): Promise<void> {
    const prefix = this.#subject('');
    const schema = this.#spec.schema.transform((value) => ({ value }));
    return this.#bus.keep(`Listening for ${this.#spec.name}`, signal, async ({ nats }, linked) => {
      const subscription = nats.subscribe(this.#subject(topic), {
        callback: (error, message) => {
          // Ignore what an outside program's push consumer sends to this subject. Its messages are empty or have another
          // subject.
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
