/**
 * The interface through which tasks use the rooms. One replica, recorded in a bucket, owns all sockets of a caller, so
 * the caller's socket limit needs no coordination. If the owner stops answering, any replica takes the caller over.
 */
import { randomUUID } from 'node:crypto';
import { A2A_MEMBERS_BUCKET, A2A_SOCKET_OWNERS_BUCKET, accept, type Result, refuse } from '#contracts';
import { ask, Bucket, type Bus, pause, refusalWhenBusDown, respond, type ServiceContext } from '#kit';
import type { A2aConfig } from '../config.ts';
import { type Playground, playgroundOf } from './client/playground.ts';
import {
  type Action,
  type ContextRef,
  type Identity,
  type MessagePage,
  type OwnerRequests,
  type Poll,
  type RoomSnapshot,
  requestsOf,
} from './requests.ts';
import { SocketPool } from './socket-pool.ts';

const SWEEP_EVERY_MS = 2000;
const MAX_CLAIMS = 3;

export class Rooms {
  readonly playground: Playground;
  readonly #id = randomUUID();
  readonly #bus: Bus;
  readonly #owners: Bucket<{ version: 1; replicaId: string }>;
  readonly #pool: SocketPool;

  constructor({ bus, config, log, signal, run }: ServiceContext<A2aConfig>) {
    this.playground = playgroundOf(bus, config);
    this.#bus = bus;
    this.#owners = new Bucket(bus, A2A_SOCKET_OWNERS_BUCKET);
    const deps = { playground: this.playground, records: new Bucket(bus, A2A_MEMBERS_BUCKET), log };
    const pool = new SocketPool(deps, config.AGORA_A2A_MAX_SOCKETS);
    this.#pool = pool;
    const own = requestsOf(this.#id);
    const serving = Promise.all([
      respond(bus, own.ping, signal, async () => accept(null)),
      respond(bus, own.perform, signal, ({ identity, actionId, action }) =>
        pool.perform(identity, actionId, action, signal),
      ),
      respond(bus, own.poll, signal, async (query, left) => accept(await pool.poll(query, left, signal))),
      respond(bus, own.markRead, signal, (it) => pool.markRead(it, it.seqs).then(() => accept(null))),
      this.#keepSweeping(config.AGORA_A2A_IDLE_MS, signal),
    ]);
    run(serving.finally(() => pool.closeAll()));
  }

  /** Performs an action, first signing the context in if needed. Repeating an `actionId` has no further effect. */
  perform(identity: Identity, actionId: string, action: Action): Promise<Result<RoomSnapshot>> {
    return this.#withOwner(identity, (owner) =>
      ask(this.#bus, owner.perform, { identity, actionId, action }),
    );
  }

  poll(query: Poll, signal: AbortSignal): Promise<Result<MessagePage>> {
    return this.#withOwner(query, (owner) => ask(this.#bus, owner.poll, query, signal));
  }

  /** Marks messages as delivered to the caller, so that `listen` does not return them again. */
  markRead(context: ContextRef, seqs: number[]): Promise<Result<null>> {
    return this.#withOwner(context, (owner) => ask(this.#bus, owner.markRead, { ...context, seqs }));
  }

  async #withOwner<Value>(
    { callerId }: ContextRef,
    work: (owner: OwnerRequests) => Promise<Result<Value>>,
  ): Promise<Result<Value>> {
    try {
      for (let claims = 0; claims < MAX_CLAIMS; claims++) {
        const replicaId = await this.#findOwner(callerId);
        if (replicaId) return await work(requestsOf(replicaId));
      }
      return refuse(503, 'No replica of a2a-gateway holds this context. Try again shortly.');
    } catch (error) {
      return refusalWhenBusDown(error) ?? Promise.reject(error);
    }
  }

  /** Returns the id of the caller's owning replica, claiming ownership if needed. Null if another replica claimed first. */
  async #findOwner(callerId: string): Promise<string | null> {
    const entry = await this.#owners.get(callerId);
    const replicaId = entry?.value.replicaId;
    if (replicaId === this.#id) return replicaId;
    if (replicaId && (await ask(this.#bus, requestsOf(replicaId).ping, null)).ok) return replicaId;
    return (await this.#claim(callerId, entry?.revision ?? 0)) ? this.#id : null;
  }

  async #claim(callerId: string, revision: number): Promise<boolean> {
    return (await this.#owners.replace(callerId, { version: 1, replicaId: this.#id }, revision)) !== null;
  }

  async #keepSweeping(idleMs: number, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await pause(Math.min(SWEEP_EVERY_MS, idleMs / 2), signal);
      await this.#pool.closeIdle(idleMs);
      await this.#closeTakenOver().catch((error: unknown) => {
        this.#bus.log.debug({ err: error }, 'Could not check which callers this replica still owns');
      });
    }
  }

  /** Closes the sockets of callers that another replica took over while this one was frozen or disconnected. */
  async #closeTakenOver(): Promise<void> {
    for (const callerId of this.#pool.callerIds) {
      const entry = await this.#owners.get(callerId);
      const isOurs = entry ? entry.value.replicaId === this.#id : await this.#claim(callerId, 0);
      if (!isOurs) await this.#pool.closeAllOf(callerId);
    }
  }
}
