/** How a service notices that one of its stores has lost data, and recovers. */
import { createHash } from 'node:crypto';
import { STORE_LOSSES_BUCKET, type StoreLoss } from '#contracts';
import { lazily, pause, within } from '../async/async.ts';
import { Bucket } from '../nats/bucket.ts';
import type { Bus, Link } from '../nats/bus.ts';
import { messageOf } from '../telemetry/logger.ts';

const CHECK_WITHIN_MS = 2000;
const RETRY_AFTER_MS = 250;

export interface StoreCheck extends Pick<StoreLoss, 'service' | 'store'> {
  /** Returns a message for the operator that says what the store has lost, or null. Must change nothing. */
  detect(previous: StoreLoss | null): Promise<string | null>;
  /** Must be safe to repeat, also by two replicas at once. */
  recover(): Promise<void>;
}

/**
 * Detects a loss of data, recovers from it, and returns whether there was one. The loss is recorded first, because
 * recovery removes the evidence, and the next start must be able to finish an interrupted recovery.
 */
export async function checkStore(
  bus: Bus,
  { service, store, detect, recover }: StoreCheck,
): Promise<boolean> {
  const losses = new Bucket(bus, STORE_LOSSES_BUCKET);
  const key = `${service}.${store}`;
  let loss = (await losses.read(key)).value;
  if (!loss || loss.is_recovered) {
    const message = await detect(loss);
    if (message === null) return false;
    const detected_at = new Date().toISOString();
    loss = { version: 1, store, service, message, detected_at, is_recovered: false };
    await losses.put(key, loss);
  }
  bus.log.warn({ lost_store: store }, loss.message);
  await recover();
  await losses.put(key, { ...loss, is_recovered: true });
  return true;
}

/** Identifies the data in NATS. An empty NATS gets a new id, and a restored backup keeps the old one. */
export function natsIdOf(bus: Bus): string {
  // The secret in consumers' names lasts exactly that long. It is hashed because the id is stored outside NATS.
  return createHash('sha256').update(bus.link.consumerName('nats-id')).digest('hex');
}

/** Runs a service's store checks once for each connection, since NATS may have restarted with other data. */
export class Recovery {
  readonly #bus: Bus;
  readonly #work: () => Promise<void>;
  readonly #runs = new WeakMap<Link, () => Promise<void>>();
  #passedOn: Link | null = null;

  constructor(bus: Bus, work: () => Promise<void>) {
    this.#bus = bus;
    this.#work = work;
  }

  /** Resolves once the checks have passed or the signal aborts. Await it before writing to the stores. */
  async passed(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && (await this.check()) !== null) await pause(RETRY_AFTER_MS, signal);
  }

  /**
   * Whether the service may answer requests. Only the first check is waited for: after a reconnection, the checks wait
   * for the cluster's elections, and a runner's lease would expire in that time.
   */
  async mayAnswer(): Promise<boolean> {
    return this.#passedOn !== null || (await this.check()) === null;
  }

  /** Starts the checks if needed, and waits briefly. Returns why they have not passed yet, or null. */
  async check(): Promise<string | null> {
    if (!this.#bus.connected) return 'It cannot reach NATS.';
    const { link } = this.#bus;
    if (this.#passedOn === link) return null;
    const run = this.#runs.get(link) ?? lazily(this.#work);
    this.#runs.set(link, run);
    const outcome = run().then(
      () => {
        this.#passedOn = link;
        return null;
      },
      (error: unknown) => `It cannot compare its stores: ${messageOf(error)}`,
    );
    return within(CHECK_WITHIN_MS, outcome, 'It is comparing its stores.');
  }
}
