/**
 * The rooms, as tasks see them. All sockets of one caller are held by one replica, which the bucket names, so
 * that its limit and its names need no agreement. Any replica takes a caller over from one that does not answer.
 */
import { randomUUID } from 'node:crypto';
import { A2A_HOLDERS_BUCKET, A2A_MEMBERS_BUCKET, accept, type Result, refuse } from '#contracts';
import { ask, Bucket, type Bus, pause, refusalWhenBusDown, respond, type ServiceContext } from '#kit';
import type { A2aConfig } from '../config.ts';
import { Holder } from './socket-pool.ts';
import {
  type Act,
  type ContextRef,
  type HeardPage,
  type HolderRequests,
  type Poll,
  requestsOf,
  type Scene,
  type Visitor,
} from './requests.ts';
import { type Venue, venueOf } from './client/playground.ts';

const SWEEP_EVERY_MS = 2000;
const MAX_CLAIMS = 3;

export class Rooms {
  readonly venue: Venue;
  readonly #id = randomUUID();
  readonly #bus: Bus;
  readonly #holders: Bucket<{ version: 1; replicaId: string }>;
  readonly #holder: Holder;

  constructor({ bus, config, log, signal, run }: ServiceContext<A2aConfig>) {
    this.venue = venueOf(bus, config);
    this.#bus = bus;
    this.#holders = new Bucket(bus, A2A_HOLDERS_BUCKET);
    const holder = new Holder(
      { venue: this.venue, records: new Bucket(bus, A2A_MEMBERS_BUCKET), log },
      config.AGORA_A2A_MAX_SOCKETS,
    );
    this.#holder = holder;
    const own = requestsOf(this.#id);
    const serving = Promise.all([
      respond(bus, own.ping, signal, async () => accept(null)),
      respond(bus, own.act, signal, ({ visitor, actId, act }) => holder.act(visitor, actId, act, signal)),
      respond(bus, own.hear, signal, async (poll, left) => accept(await holder.hear(poll, left, signal))),
      respond(bus, own.markHeard, signal, (it) => holder.markHeard(it, it.seqs).then(() => accept(null))),
      this.#keepSweeping(config.AGORA_A2A_IDLE_MS, signal),
    ]);
    run(serving.finally(() => holder.closeAll()));
  }

  /** Brings the context into the rooms if it is not there. Repeating an `actId` does nothing more. */
  act(visitor: Visitor, actId: string, act: Act): Promise<Result<Scene>> {
    return this.#withHolder(visitor, (holder) => ask(this.#bus, holder.act, { visitor, actId, act }));
  }

  hear(poll: Poll, signal: AbortSignal): Promise<Result<HeardPage>> {
    return this.#withHolder(poll, (holder) => ask(this.#bus, holder.hear, poll, signal));
  }

  /** The caller has been given these, so `listen` leaves them out. */
  markHeard(context: ContextRef, seqs: number[]): Promise<Result<null>> {
    return this.#withHolder(context, (holder) => ask(this.#bus, holder.markHeard, { ...context, seqs }));
  }

  async #withHolder<Value>(
    { callerId }: ContextRef,
    work: (holder: HolderRequests) => Promise<Result<Value>>,
  ): Promise<Result<Value>> {
    try {
      for (let claims = 0; claims < MAX_CLAIMS; claims++) {
        const replicaId = await this.#findHolder(callerId);
        if (replicaId) return await work(requestsOf(replicaId));
      }
      return refuse(503, 'No replica of a2a-gateway holds this context. Try again shortly.');
    } catch (error) {
      return refusalWhenBusDown(error) ?? Promise.reject(error);
    }
  }

  /** Null when another replica made its claim first. */
  async #findHolder(callerId: string): Promise<string | null> {
    const entry = await this.#holders.get(callerId);
    const replicaId = entry?.value.replicaId;
    if (replicaId === this.#id) return replicaId;
    if (replicaId && (await ask(this.#bus, requestsOf(replicaId).ping, null)).ok) return replicaId;
    return (await this.#claim(callerId, entry?.revision ?? 0)) ? this.#id : null;
  }

  async #claim(callerId: string, revision: number): Promise<boolean> {
    return (await this.#holders.replace(callerId, { version: 1, replicaId: this.#id }, revision)) !== null;
  }

  async #keepSweeping(idleMs: number, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await pause(Math.min(SWEEP_EVERY_MS, idleMs / 2), signal);
      await this.#holder.closeIdle(idleMs);
      await this.#letGoOfTaken().catch((error: unknown) => {
        this.#bus.log.debug({ err: error }, 'Could not check whose sockets this replica holds');
      });
    }
  }

  /** A replica that was frozen or cut off may have been replaced. */
  async #letGoOfTaken(): Promise<void> {
    for (const callerId of this.#holder.callerIds) {
      const entry = await this.#holders.get(callerId);
      const isOurs = entry ? entry.value.replicaId === this.#id : await this.#claim(callerId, 0);
      if (!isOurs) await this.#holder.closeAllOf(callerId);
    }
  }
}
