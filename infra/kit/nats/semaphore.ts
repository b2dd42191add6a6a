/**
 * A first-come, first-served semaphore across processes. Each caller writes an entry to a bucket, and the entry's first
 * revision is its ticket number. A caller gets a permit once fewer than `capacity` entries have a lower number. Lower
 * numbers were written earlier, so none can be missed. The entries of a dead process expire.
 */
import { randomUUID } from 'node:crypto';
import { SEMAPHORES_BUCKET } from '#contracts';
import { childController, pause } from '../async/async.ts';
import { Bucket } from './bucket.ts';
import type { Bus } from './bus.ts';
import { QUIET_AFTER_CONNECTING_MS } from './holds.ts';

const RENEW_EVERY_MS = SEMAPHORES_BUCKET.ttlMs / 4;
/** How often a waiter checks for a permit. Releases are announced, but expiries and a raised capacity are not. */
const POLL_EVERY_MS = 500;
/** The ticket number of callers that have a permit. It is the lowest, even if their entry expired and was rewritten. */
const ADMITTED = 0;

export interface DistributedSemaphore {
  /** The semaphore's name. It is used in NATS subjects, so it must have no dot, space or wildcard. */
  name: string;
  capacity(): number;
}

/**
 * Resolves to true with a permit, which lasts until `leave` aborts. Resolves to false if `giveUp` aborts first or the
 * ticket is lost. The caller must abort `leave` in every case.
 */
export async function acquirePermit(
  bus: Bus,
  semaphore: DistributedSemaphore,
  { giveUp, leave }: { giveUp: AbortSignal; leave: AbortSignal },
): Promise<boolean> {
  const ticket = new Ticket(bus, semaphore);
  const admission = ticket.wait(giveUp);
  void admission
    .catch(() => false)
    .then((isAdmitted) => (isAdmitted ? ticket.keep(leave) : undefined))
    .then(() => ticket.leave())
    .catch(() => bus.log.debug("Could not release a semaphore's ticket, which will expire"));
  return admission;
}

class Ticket {
  readonly #bus: Bus;
  readonly #semaphore: DistributedSemaphore;
  readonly #bucket: Bucket<{ version: 1; ticket: number | null }>;
  readonly #key: string;
  readonly #departures: string;

  constructor(bus: Bus, semaphore: DistributedSemaphore) {
    this.#bus = bus;
    this.#semaphore = semaphore;
    this.#bucket = new Bucket(bus, SEMAPHORES_BUCKET);
    this.#key = `${semaphore.name}.${randomUUID()}`;
    this.#departures = `agora.private.v1.left.${semaphore.name}`;
  }

  async wait(giveUp: AbortSignal): Promise<boolean> {
    const { nats, openedAt, signal: connected } = this.#bus.link;
    const waiting = childController(giveUp, connected);
    let wake = childController(waiting.signal);
    const departures = nats.subscribe(this.#departures, { callback: () => wake.abort() });
    try {
      // Entries may have expired while NATS was down. Give the callers that have permits time to rewrite theirs.
      await pause(openedAt + QUIET_AFTER_CONNECTING_MS - Date.now(), waiting.signal);
      const ticket = await this.#bucket.replace(this.#key, { version: 1, ticket: null }, 0);
      let revision = ticket;
      let renewedAt = Date.now();
      while (ticket !== null && revision !== null && !waiting.signal.aborted) {
        wake.abort();
        wake = childController(waiting.signal);
        // The writes are conditional, so an expired entry cannot return ahead of callers that have since passed it.
        if (await this.#hasRoom(ticket))
          return (await this.#bucket.replace(this.#key, { version: 1, ticket: ADMITTED }, revision)) !== null;
        await pause(POLL_EVERY_MS, wake.signal);
        if (Date.now() - renewedAt < RENEW_EVERY_MS) continue;
        revision = await this.#bucket.replace(this.#key, { version: 1, ticket }, revision);
        renewedAt = Date.now();
      }
      return false;
    } finally {
      waiting.abort();
      departures.unsubscribe();
    }
  }

  /** Renews the permit until the signal aborts, and immediately after each reconnection. */
  keep(signal: AbortSignal): Promise<void> {
    const admittedOn = this.#bus.connected ? this.#bus.link : null;
    return this.#bus.keep('Renewing a permit', signal, async (link, linked) => {
      if (link === admittedOn) await pause(RENEW_EVERY_MS, linked);
      while (!linked.aborted) {
        await this.#bucket.put(this.#key, { version: 1, ticket: ADMITTED });
        await pause(RENEW_EVERY_MS, linked);
      }
    });
  }

  async leave(): Promise<void> {
    await this.#bus.nextLink(AbortSignal.timeout(SEMAPHORES_BUCKET.ttlMs));
    await this.#bucket.purge(this.#key);
    this.#bus.link.nats.publish(this.#departures);
  }

  async #hasRoom(ticket: number): Promise<boolean> {
    const members = `${this.#semaphore.name}.`;
    // If there are permits for all, the order does not matter and the entries need not be read.
    if ((await this.#bucket.keys(members)).length <= this.#semaphore.capacity()) return true;
    const entries = await this.#bucket.entries(members);
    const ahead = entries.filter(({ value, revision }) => (value.ticket ?? revision) < ticket);
    return ahead.length < this.#semaphore.capacity();
  }
}
