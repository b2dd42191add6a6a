/** The services through which an outsider reaches us. While one is away, its silence is not its fault: no clock may run. */
import { healthRequest, type ServiceName } from '#contracts';
import { pause } from '../async/async.ts';
import type { Bus } from '../nats/bus.ts';
import { ask } from '../nats/requests.ts';

const LOOK_EVERY_MS = 1000;
/** A longer gap between two looks means that we were frozen or asleep, and cannot vouch for that time. */
const MAX_GAP_MS = 10_000;

export interface UptimeInterval {
  isOpen: boolean;
  since: number;
  seenAt: number;
}

export function intervalAfter(spell: UptimeInterval, isOpen: boolean, now: number): UptimeInterval {
  const goesOn = isOpen === spell.isOpen && now - spell.seenAt <= MAX_GAP_MS;
  return { isOpen, since: goesOn ? spell.since : now, seenAt: now };
}

export class GatewayUptime {
  readonly #bus: Bus;
  readonly #services: readonly ServiceName[];
  #spell: UptimeInterval = { isOpen: false, since: Date.now(), seenAt: Date.now() };

  constructor(bus: Bus, services: readonly ServiceName[]) {
    this.#bus = bus;
    this.#services = services;
  }

  /** As of the last look. */
  get spell(): UptimeInterval {
    return this.#spell;
  }

  async look(): Promise<void> {
    const answers = await Promise.all(
      this.#services.map((service) => ask(this.#bus, healthRequest(service), null)),
    );
    const isOpen = answers.every((answer) => answer.ok && answer.value === null);
    this.#spell = intervalAfter(this.#spell, isOpen, Date.now());
  }

  /** Every replica watches all the time, since any of them may be the one to find a clock run out. */
  watch(signal: AbortSignal): Promise<void> {
    return this.#bus.keep(`Watching for ${this.#services.join(' and ')}`, signal, async (_link, linked) => {
      while (!linked.aborted) {
        await this.look();
        await pause(LOOK_EVERY_MS, linked);
      }
    });
  }
}
