import { type Announcement, ROSTER_BUCKET } from '#contracts';
import { Bucket, type Bus, childController, pause } from '#kit';
import type { Catalog } from './catalog.ts';

const RENEW_EVERY_MS = ROSTER_BUCKET.ttlMs / 3;

/** Keeps this runner's agents on the roster. If the runner dies, its entry expires. */
export class Announcer {
  readonly #bus: Bus;
  readonly #roster: Bucket<Announcement>;
  readonly #catalog: Catalog;
  readonly #runnerId: string;
  #isListed = false;

  constructor(bus: Bus, catalog: Catalog, runnerId: string) {
    this.#bus = bus;
    this.#roster = new Bucket(bus, ROSTER_BUCKET);
    this.#catalog = catalog;
    this.#runnerId = runnerId;
  }

  get isListed(): boolean {
    return this.#isListed;
  }

  async run(signal: AbortSignal): Promise<void> {
    await this.#bus.keep('Announcing agents', signal, async (_link, linked) => {
      try {
        while (!linked.aborted) await this.#announce(linked);
      } finally {
        this.#isListed = false;
      }
    });
    if (this.#bus.connected) await this.#roster.delete(this.#runnerId);
  }

  async #announce(linked: AbortSignal): Promise<void> {
    const due = childController(linked, this.#catalog.nextChange);
    try {
      await this.#roster.put(this.#runnerId, {
        version: 1,
        runner_id: this.#runnerId,
        ...this.#catalog.listing,
      });
      this.#isListed = true;
      await pause(RENEW_EVERY_MS, due.signal);
    } finally {
      due.abort();
    }
  }
}
