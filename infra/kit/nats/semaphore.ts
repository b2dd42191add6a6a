/**
 * A semaphore across processes, served in order. Each member keeps an entry in a bucket, whose first revision
 * is its ticket, and may go on once few enough are ahead. Whoever has an earlier ticket wrote it earlier, so
 * no member can overlook one. Entries are renewed, and those of a dead process expire.
 */
import { randomUUID } from 'node:crypto';
import { SEMAPHORES_BUCKET } from '#contracts';
import { childController, pause } from '../async/async.ts';
import { Bucket } from './bucket.ts';
import type { Bus } from './bus.ts';
import { QUIET_AFTER_CONNECTING_MS } from './holds.ts';

const RENEW_EVERY_MS = SEMAPHORES_BUCKET.ttlMs / 4;
/** One who leaves says so. This is for entries that expire, and for a capacity that is raised. */
const POLL_EVERY_MS = 500;
/** The ticket of those who have their admission: ahead of all, even if their entry had expired meanwhile. */
const ADMITTED = 0;

export interface DistributedSemaphore {
  /** One token of a subject. */
  name: string;
  capacity(): number;
}

/**
 * True once it is the caller's admission, which lasts until `leave` aborts. False when `giveUp` aborts first or
 * the ticket was lost. Abort `leave` in every case.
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
    .catch(() => bus.log.debug('A ticket in semaphore is left to expire'));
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
      // Entries may have expired while NATS was away. Those who have their admission get this long to write them again.
      await pause(openedAt + QUIET_AFTER_CONNECTING_MS - Date.now(), waiting.signal);
      const ticket = await this.#bucket.replace(this.#key, { version: 1, ticket: null }, 0);
      let revision = ticket;
      let renewedAt = Date.now();
      while (ticket !== null && revision !== null && !waiting.signal.aborted) {
        wake.abort();
        wake = childController(waiting.signal);
        // Conditional writes: an entry that has expired must not come back ahead of those who passed it.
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

  /** Renews the admission until the signal aborts, and at once on every new connection. */
  keep(signal: AbortSignal): Promise<void> {
    const admittedOn = this.#bus.connected ? this.#bus.link : null;
    return this.#bus.keep('Keeping a admission', signal, async (link, linked) => {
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
    // With room for all, the order is of no account, which spares a read for each member.
    if ((await this.#bucket.keys(members)).length <= this.#semaphore.capacity()) return true;
    const entries = await this.#bucket.entries(members);
    const ahead = entries.filter(({ value, revision }) => (value.ticket ?? revision) < ticket);
    return ahead.length < this.#semaphore.capacity();
  }
}
