/** How a service notices that one of its stores has lost data, and recovers. */
import { STORE_LOSSES_BUCKET, type StoreLoss } from '#contracts';
import { lazily, pause, within } from '../async/async.ts';
import { Bucket } from '../nats/bucket.ts';
import type { Bus, Link } from '../nats/bus.ts';
import { messageOf } from '../telemetry/logger.ts';

const CHECK_WITHIN_MS = 2000;
const RETRY_AFTER_MS = 250;

export interface StoreCheck extends Pick<StoreLoss, 'service' | 'store'> {
  /** Tells the operator what the store has lost, or gives null. It changes nothing. */
  detect(previous: StoreLoss | null): Promise<string | null>;
  /** Must be safe to repeat, also by two replicas at once. */
  recover(): Promise<void>;
}

/**
 * Says whether there was a loss. A recovery removes its signs, so it is recorded first, and the next start
 * finishes a recovery that was interrupted.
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

/** Runs a service's checks once for each connection, since NATS may come back with other data. */
export class Recovery {
  readonly #bus: Bus;
  readonly #work: () => Promise<void>;
  readonly #runs = new WeakMap<Link, () => Promise<void>>();
  #passedOn: Link | null = null;

  constructor(bus: Bus, work: () => Promise<void>) {
    this.#bus = bus;
    this.#work = work;
  }

  /** Whatever writes to the stores waits for this. It tries until the checks have passed, or the signal aborts. */
  async passed(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && (await this.check()) !== null) await pause(RETRY_AFTER_MS, signal);
  }

  /**
   * Whether requests may be answered. Only the first pass is waited for: after a reconnection to a cluster the
   * checks wait for its elections, and a runner's lease cannot.
   */
  async mayAnswer(): Promise<boolean> {
    return this.#passedOn !== null || (await this.check()) === null;
  }

  /** Says why the checks have not passed yet, or gives null. It starts them if need be, and waits for them briefly. */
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
