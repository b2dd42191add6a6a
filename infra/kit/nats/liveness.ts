import type { NatsConnection, Subscription } from 'nats';
import { onAbort } from '../async/async.ts';

interface Beacon {
  subject: string;
  subscription?: Subscription;
}

/**
 * Subjects on which this process answers that it is there. They are the first thing on a new connection: a link
 * is dozens of round trips away, and on a slow wire whoever asks would have given up by then.
 */
export class LivenessResponder {
  readonly #beacons = new Set<Beacon>();
  #nats: NatsConnection | null = null;

  keep(subject: string, signal: AbortSignal): void {
    const beacon: Beacon = { subject };
    this.#beacons.add(beacon);
    this.#light(beacon);
    onAbort(signal, () => {
      this.#beacons.delete(beacon);
      beacon.subscription?.unsubscribe();
    });
  }

  moveTo(nats: NatsConnection): void {
    this.#nats = nats;
    for (const beacon of this.#beacons) this.#light(beacon);
  }

  #light(beacon: Beacon): void {
    if (!this.#nats || this.#nats.isClosed()) return;
    beacon.subscription = this.#nats.subscribe(beacon.subject, {
      callback: (error, message) => void (error || message.respond('held')),
    });
  }
}
