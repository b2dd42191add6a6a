/** Tracks since when some services have all been up, so that callers can pause timeouts during an outage. */
import { healthRequest, type ServiceName } from '#contracts';
import { pause } from '../async/async.ts';
import type { Bus } from '../nats/bus.ts';
import { ask } from '../nats/requests.ts';

const PROBE_EVERY_MS = 1000;
/** A longer gap between probes means that this process was frozen or asleep, so a new interval begins. */
const MAX_GAP_MS = 10_000;

export interface UptimeInterval {
  isUp: boolean;
  since: number;
  seenAt: number;
}

export function intervalAfter(interval: UptimeInterval, isUp: boolean, now: number): UptimeInterval {
  const goesOn = isUp === interval.isUp && now - interval.seenAt <= MAX_GAP_MS;
  return { isUp, since: goesOn ? interval.since : now, seenAt: now };
}

export class UptimeMonitor {
  readonly #bus: Bus;
  readonly #services: readonly ServiceName[];
  #interval: UptimeInterval = { isUp: false, since: Date.now(), seenAt: Date.now() };

  constructor(bus: Bus, services: readonly ServiceName[]) {
    this.#bus = bus;
    this.#services = services;
  }

  /** Whether the services were all up at the last probe, and since when that has been so. */
  get interval(): UptimeInterval {
    return this.#interval;
  }

  async probe(): Promise<void> {
    const answers = await Promise.all(
      this.#services.map((service) => ask(this.#bus, healthRequest(service), null)),
    );
    const isUp = answers.every((answer) => answer.ok && answer.value === null);
    this.#interval = intervalAfter(this.#interval, isUp, Date.now());
  }

  /** Probes until the signal aborts. Every replica must run this, since any of them may have to enforce a timeout. */
  watch(signal: AbortSignal): Promise<void> {
    return this.#bus.keep(`Watching for ${this.#services.join(' and ')}`, signal, async (_link, linked) => {
      while (!linked.aborted) {
        await this.probe();
        await pause(PROBE_EVERY_MS, linked);
      }
    });
  }
}
