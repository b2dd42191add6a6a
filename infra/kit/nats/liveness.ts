import type { NatsConnection, Subscription } from 'nats';
import { onAbort } from '../async/async.ts';

interface Responder {
  subject: string;
  subscription?: Subscription;
}

/**
 * Answers liveness requests on a set of subjects. It subscribes as soon as a connection opens, because setting up a
 * `Link` takes dozens of round trips, and on a slow network a request would time out in the meantime.
 */
export class LivenessResponder {
  readonly #responders = new Set<Responder>();
  #nats: NatsConnection | null = null;

  keep(subject: string, signal: AbortSignal): void {
    const responder: Responder = { subject };
    this.#responders.add(responder);
    this.#subscribe(responder);
    onAbort(signal, () => {
      this.#responders.delete(responder);
      responder.subscription?.unsubscribe();
    });
  }

  moveTo(nats: NatsConnection): void {
    this.#nats = nats;
    for (const responder of this.#responders) this.#subscribe(responder);
  }

  #subscribe(responder: Responder): void {
    if (!this.#nats || this.#nats.isClosed()) return;
    responder.subscription = this.#nats.subscribe(responder.subject, {
      callback: (error, message) => void (error || message.respond('held')),
    });
  }
}
