import { AckPolicy, DeliverPolicy, type JsMsg, type Msg, nanos } from 'nats';
import type { LogSpec, ServiceName } from '#contracts';
import { onAbort, pause } from '../../async/async.ts';
import { messageOf } from '../../telemetry/logger.ts';
import type { TraceContext } from '../../telemetry/tracing.ts';
import type { Bus } from '../bus.ts';
import { readEvent } from '../decode.ts';
import { untilElection } from '../elections.ts';
import { CONSUMER_NOT_FOUND, nullOn } from '../errors.ts';
import { consumerInfo } from '../usage.ts';
import type { Stored } from './event-log.ts';
import { type Handler, Triage, type TriageOptions } from './triage.ts';

/** How long until an unacknowledged event is delivered again, to any replica. */
const REDELIVER_AFTER_MS = 5000;
/** The most unacknowledged events. The engine has one per running match, so NATS's default of 1,000 is too low. */
const MAX_UNACKNOWLEDGED = 100_000;
const MAX_BATCH = 256;
const RETRY_BATCH_AFTER_MS = 1000;
const CATCH_UP_POLL_MS = 10;

export interface Delivery<Event> extends Stored<Event> {
  redelivered: boolean;
  /** Lets another replica acknowledge this event, through `acknowledge`. */
  receipt: string;
  /** The span that stored the event, if tracing is on. */
  trace?: TraceContext;
  ack(): void;
  redeliverIn(ms: number): void;
}

interface RunOptions extends TriageOptions {
  /** The shortest time between batches that are not full, for a handler whose cost is mostly per batch. */
  everyMs?: number;
  /** Awaited on each connection, before the first event is asked for. */
  waitUntil?(signal: AbortSignal): Promise<void>;
}

/** A service's durable consumer of a log, shared by its replicas. Each event is delivered at least once. */
export class LogConsumer<Event> {
  readonly #bus: Bus;
  readonly #spec: LogSpec<Event>;
  readonly #name: ServiceName;
  readonly #startsAt: DeliverPolicy;

  /** `startsAt` says where in the log the consumer begins when it is first created. */
  constructor(bus: Bus, spec: LogSpec<Event>, name: ServiceName, startsAt: 'start' | 'end' = 'start') {
    this.#startsAt = startsAt === 'start' ? DeliverPolicy.All : DeliverPolicy.New;
    this.#bus = bus;
    this.#spec = spec;
    this.#name = name;
  }

  /** Creates the consumer in NATS if it does not exist. `run` calls this too. */
  async declare(): Promise<void> {
    const { manager, consumerName } = this.#bus.link;
    // A restored consumer starts at a given sequence, and NATS refuses to change a consumer's start.
    const start = (await consumerInfo(this.#bus, this.#spec.stream, this.#name))?.config;
    await manager.consumers.add(this.#spec.stream, {
      durable_name: consumerName(this.#name),
      deliver_policy: start?.deliver_policy ?? this.#startsAt,
      opt_start_seq: start?.opt_start_seq,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(REDELIVER_AFTER_MS),
      max_ack_pending: MAX_UNACKNOWLEDGED,
    });
  }

  /** Recreates the consumer, so that the whole log is delivered again. Running replicas reconnect to it. */
  async rewind(): Promise<void> {
    const { manager, consumerName } = this.#bus.link;
    await nullOn(CONSUMER_NOT_FOUND, manager.consumers.delete(this.#spec.stream, consumerName(this.#name)));
    await this.declare();
  }

  /** Passes events to the handler in batches. `Triage` decides what happens when the handler throws. */
  async run(
    signal: AbortSignal,
    handler: Handler<Event>,
    maxBatch: number = MAX_BATCH,
    { everyMs = 0, waitUntil, ...options }: RunOptions = {},
  ): Promise<void> {
    const { stream } = this.#spec;
    const triage = new Triage(this.#bus, this.#spec, this.#name, handler, options);
    const retrying = triage.keepRetrying(signal);
    await this.#bus.keep(`Consuming ${stream}`, signal, async ({ nats, jetstream, consumerName }, linked) => {
      // Declared first, so that monitoring shows the consumer's lag while the service waits.
      await this.declare();
      await waitUntil?.(linked);
      if (linked.aborted) return;
      const name = consumerName(this.#name);
      const term = untilElection(nats, { stream, consumer: name }, linked);
      const consumer = await jetstream.consumers.get(stream, name);
      const messages = await consumer.consume({ max_messages: maxBatch, abort_on_missing_resource: true });
      onAbort(term, () => messages.stop());
      await inBatches(messages, { maxBatch, everyMs }, (batch) => this.#handle(batch, triage, linked));
    });
    await retrying;
  }

  /** Acknowledges an event by its receipt. That is safe after a restart of NATS, since logs keep their sequences. */
  acknowledge(receipt: string): void {
    if (/^\$JS\.ACK\.[\w.-]+$/.test(receipt)) this.#bus.link.nats.publish(receipt);
  }

  /** The sequence up to which every event has been acknowledged. 0 when the service has never run. */
  async acknowledgedSeq(): Promise<number> {
    const info = await consumerInfo(this.#bus, this.#spec.stream, this.#name);
    return Math.max(info?.ack_floor.stream_seq ?? 0, (info?.config.opt_start_seq ?? 1) - 1);
  }

  /** Waits up to `maxWaitMs` until every event that is now in the log has been acknowledged. */
  async catchUp(maxWaitMs: number): Promise<void> {
    const deadline = Date.now() + maxWaitMs;
    const { state } = await this.#bus.link.manager.streams.info(this.#spec.stream);
    while (state.messages > 0 && Date.now() < deadline && (await this.acknowledgedSeq()) < state.last_seq) {
      await pause(CATCH_UP_POLL_MS);
    }
  }

  async #handle(messages: JsMsg[], triage: Triage<Event>, linked: AbortSignal): Promise<void> {
    if (linked.aborted) return;
    // Extend the deadline, so a slow batch is not redelivered. The client skips events already acknowledged.
    const renewal = setInterval(() => {
      if (!linked.aborted) for (const message of messages) message.working();
    }, REDELIVER_AFTER_MS / 3);
    try {
      const batch: Delivery<Event>[] = [];
      for (const message of messages) {
        const read = readEvent(this.#spec, message.string());
        if ('event' in read) batch.push(deliveryOf(message, read.event, this.#bus));
        else await triage.deadLetter(message, 'unreadable', read.error);
      }
      if (batch.length > 0) await triage.handle(batch, messages, linked);
    } catch (error) {
      if (linked.aborted) return;
      this.#bus.log.warn(
        `Will try ${messages.length} events of ${this.#spec.stream} again: ${messageOf(error)}`,
      );
      await pause(RETRY_BATCH_AFTER_MS, linked);
      if (!linked.aborted) for (const message of messages) message.nak();
    } finally {
      clearInterval(renewal);
    }
  }
}

function deliveryOf<Event>(message: JsMsg, event: Event, { tracer }: Bus): Delivery<Event> {
  return {
    event,
    seq: message.seq,
    redelivered: message.redelivered,
    receipt: (message as JsMsg & Pick<Msg, 'reply'>).reply ?? '',
    trace: tracer?.contextIn(message.headers),
    ack: () => message.ack(),
    redeliverIn: (ms) => message.nak(Math.ceil(ms)),
  };
}

/** Collects items while the previous batch is handled. A single item is not delayed, and a burst is batched. */
async function inBatches<Item>(
  items: AsyncIterable<Item>,
  { maxBatch, everyMs }: { maxBatch: number; everyMs: number },
  handle: (batch: Item[]) => Promise<void>,
): Promise<void> {
  const waiting: Item[] = [];
  let draining: Promise<void> | null = null;
  const drain = async (): Promise<void> => {
    await new Promise(setImmediate);
    while (waiting.length > 0) {
      const rest = everyMs > 0 && waiting.length < maxBatch ? pause(everyMs) : null;
      await handle(waiting.splice(0));
      await rest;
    }
    draining = null;
  };
  try {
    for await (const item of items) {
      waiting.push(item);
      draining ??= drain();
      if (waiting.length >= maxBatch) await draining;
    }
  } finally {
    await draining;
  }
}
