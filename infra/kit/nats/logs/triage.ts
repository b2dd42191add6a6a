/**
 * Handles a consumer's failures. During an outage the whole batch is retried until the outage ends. After any other
 * error the batch is split to find the failing event, which becomes a dead letter after a few tries.
 */
import { LRUCache } from 'lru-cache';
import type { JsMsg } from 'nats';
import { type DeadLetter, type DeadLetterReason, type LogSpec, RETRY_CHANNEL } from '#contracts';
import { childController, pause } from '../../async/async.ts';
import { messageOf } from '../../telemetry/logger.ts';
import type { Entry } from '../bucket.ts';
import type { Bus } from '../bus.ts';
import { Channel } from '../channel.ts';
import { DeadLetterQueue, MAX_TRIES } from '../dead-letter-queue.ts';
import { causeOf, readEvent } from '../decode.ts';
import { isOutage } from '../failures.ts';
import type { Delivery } from './log-consumer.ts';

const MAX_TRACKED_FAILURES = 10_000;
const OFFER_AGAIN_MS = 10_000;
const REPEAT_RETRY_EVERY_MS = 5000;
/** How often to look for dead letters that the operator asked to retry, in case the notification was lost. */
const LOOK_FOR_RETRIES_EVERY_MS = 60_000;

export interface TriageOptions {
  /** Recognises outages of the handler's other dependencies, such as a database. */
  isOutage?(error: unknown): boolean | Promise<boolean>;
  /** The wait after an event's first failure. The wait after its second is twice as long. */
  tryAgainAfterMs?: number;
}

export type Handler<Event> = (batch: Delivery<Event>[]) => Promise<void>;

export class Triage<Event> {
  readonly #bus: Bus;
  readonly #spec: LogSpec<Event>;
  readonly #consumer: string;
  readonly #handler: Handler<Event>;
  readonly #options: Required<TriageOptions>;
  readonly #store: DeadLetterQueue;
  /** Consecutive failures on this replica of each event, by sequence, when handled in a batch of one. */
  readonly #failures = new LRUCache<number, number>({ max: MAX_TRACKED_FAILURES });
  /** Dead letters from before this process started. Each gets one retry, since an upgrade may have fixed the cause. */
  #fromEarlierRun: Set<string> | null = null;

  constructor(
    bus: Bus,
    spec: LogSpec<Event>,
    consumer: string,
    handler: Handler<Event>,
    options: TriageOptions,
  ) {
    this.#bus = bus;
    this.#spec = spec;
    this.#consumer = consumer;
    this.#handler = handler;
    this.#options = { isOutage: () => false, tryAgainAfterMs: 1000, ...options };
    this.#store = new DeadLetterQueue(bus);
  }

  /** Runs the handler, and halves a failed batch to find the bad event. Throws in an outage or after an abort. */
  async handle(batch: Delivery<Event>[], messages: JsMsg[], signal: AbortSignal): Promise<void> {
    try {
      await this.#handler(batch);
      if (this.#failures.size) for (const { seq } of batch) this.#failures.delete(seq);
    } catch (error) {
      if (signal.aborted || (await this.#isOutage(error))) throw error;
      const message = messages.find(({ seq }) => seq === batch[0]?.seq);
      if (batch.length <= 1) return message && this.#failedAlone(message, error);
      const again = batch.map((delivery) => ({ ...delivery, redelivered: true }));
      await this.handle(again.splice(0, again.length >> 1), messages, signal);
      await this.handle(again, messages, signal);
    }
  }

  /** Retries dead letters until the signal aborts: when the operator asks, and once for those of an earlier run. */
  async keepRetrying(signal: AbortSignal): Promise<void> {
    let waiting: AbortController | undefined;
    const { stream } = this.#spec;
    await Promise.all([
      new Channel(this.#bus, RETRY_CHANNEL).listen(stream, signal, () => waiting?.abort()),
      this.#bus.keep(`Retrying what was set aside from ${stream}`, signal, async (_link, linked) => {
        while (!linked.aborted) {
          waiting = childController(linked);
          const isAnyLeft = await this.#retryAll(linked);
          await pause(isAnyLeft ? REPEAT_RETRY_EVERY_MS : LOOK_FOR_RETRIES_EVERY_MS, waiting.signal);
          waiting.abort();
        }
      }),
    ]);
  }

  async #isOutage(error: unknown): Promise<boolean> {
    return isOutage(error) || this.#options.isOutage(error);
  }

  async #failedAlone(message: JsMsg, error: unknown): Promise<void> {
    const failures = (this.#failures.get(message.seq) ?? 0) + 1;
    this.#failures.set(message.seq, failures);
    if (failures >= MAX_TRIES) return this.deadLetter(message, 'failed', causeOf(error));
    this.#bus.log.warn({ err: error, subject: message.subject }, 'An event failed, and will be tried again');
    message.nak(failures * this.#options.tryAgainAfterMs);
  }

  async deadLetter(message: JsMsg, reason: DeadLetterReason, error: string): Promise<void> {
    try {
      await this.#store.keep({ stream: this.#spec.stream, consumer: this.#consumer, message, reason, error });
      message.ack();
    } catch (cause) {
      this.#bus.log.error({ subject: message.subject }, `Could not set a message aside: ${messageOf(cause)}`);
      message.nak(OFFER_AGAIN_MS);
    }
  }

  async #retryAll(signal: AbortSignal): Promise<boolean> {
    const kept = await this.#store.of(this.#spec.stream, this.#consumer);
    this.#fromEarlierRun ??= new Set(
      kept.flatMap(({ value }) => (value.reason === 'unreadable' ? [] : value.id)),
    );
    let isAnyLeft = false;
    for (const entry of kept.toSorted((a, b) => a.value.seq - b.value.seq)) {
      const { id, status } = entry.value;
      if (signal.aborted || !(status === 'retrying' || this.#fromEarlierRun.has(id))) continue;
      if (await this.#retry(entry, signal)) this.#fromEarlierRun.delete(id);
      else isAnyLeft = true;
    }
    return isAnyLeft;
  }

  /**
   * Passes a dead letter to the handler. Returns false if it must be passed again: an outage, or no acknowledgement.
   */
  async #retry(entry: Entry<DeadLetter>, signal: AbortSignal): Promise<boolean> {
    const { id, seq } = entry.value;
    const bytes = await this.#store.bytesOf(id);
    if (!bytes.ok) return true;
    const read = readEvent(this.#spec, bytes.value.toString());
    if (!('event' in read)) {
      await this.#store.failedAgain(entry, read.error);
      return true;
    }
    let isAcknowledged = false;
    const ack = (): void => {
      isAcknowledged = true;
    };
    try {
      await this.#handler([
        { event: read.event, seq, redelivered: true, receipt: '', ack, redeliverIn: () => {} },
      ]);
    } catch (error) {
      if (signal.aborted || (await this.#isOutage(error))) return false;
      await this.#store.failedAgain(entry, causeOf(error));
      return true;
    }
    if (!isAcknowledged) return false;
    await this.#store.drop(id);
    this.#bus.log.info({ id }, 'Handled a message that was set aside');
    return true;
  }
}
