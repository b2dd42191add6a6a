/**
 * Every change to a mission is one transaction that first writes the mission's own document. So changes to
 * one mission happen one after another, whichever replicas make them, and a lease is checked inside each.
 */
import { type ClientSession, MongoServerError } from 'mongodb';
import { type Lease, type Refusal, type Result, refuse } from '#contracts';
import { KeyedQueue } from '#kit';
import { unstall } from '../rules/limits.ts';
import type { AgentRecord, MissionRecord } from '../rules/records.ts';
import { schedule } from '../rules/schedule.ts';
import type { Squad } from '../rules/squad.ts';
import { holderOf, LEASE_ENDED } from '../rules/turns.ts';
import type { Collections } from './collections.ts';
import type { Store } from './database.ts';
import { emptySquad, loadSquad } from './load.ts';
import { type Snapshot, saveSquad, snapshotOf } from './save.ts';
import { type CacheStamp, SquadCache } from './squad-cache.ts';

/**
 * The time limit of a transaction with its retries. It is longer than MongoDB keeps a frozen replica's transaction
 * open, and shorter than a caller's timeout.
 */
const TRANSACT_WITHIN_MS = 13_000;
const MAX_QUEUED_CHANGES = 1000;
const DUPLICATE_KEY = 11_000;

export interface Transaction {
  squad: Squad;
  db: Collections;
  /** Pass this to every read and write, to make it part of the transaction. */
  session: ClientSession;
}

export type Work<Value> = (tx: Transaction) => Promise<Result<Value>> | Result<Value>;

export function unknownMission(missionId: string): Refusal {
  return refuse(404, `There is no mission ${missionId}. GET /api/missions lists them.`);
}

/** Refuses if the mission was deleted, so that a retried request cannot bring it back. */
export async function refusalIfDeleted(
  db: Collections,
  missionId: string,
  session?: ClientSession,
): Promise<Refusal | null> {
  const deletion = await db.deletions.findOne({ _id: missionId }, { session });
  return deletion && refuse(404, `The mission ${missionId} was deleted.`);
}

export class Missions {
  readonly #store: Store;
  readonly #workerLeaseMs: number;
  readonly #onCommit: (before: Snapshot | null, after: Squad) => void;
  readonly #cache = new SquadCache();
  readonly #queue = new KeyedQueue();

  constructor(
    store: Store,
    workerLeaseMs: number,
    onCommit: (before: Snapshot | null, after: Squad) => void,
  ) {
    this.#store = store;
    this.#workerLeaseMs = workerLeaseMs;
    this.#onCommit = onCommit;
  }

  /** Stores a new mission, and runs `work` on it in the same transaction. Null when the mission exists already. */
  create<Value>(mission: MissionRecord, work: Work<Value>): Promise<Result<Value> | null> {
    return this.#transact(
      async () => ({ before: null, squad: emptySquad(structuredClone(mission)) }),
      work,
    ).catch((error: unknown) =>
      error instanceof MongoServerError && error.code === DUPLICATE_KEY ? null : Promise.reject(error),
    );
  }

  /** Runs `work` in a transaction. `relatedIds` are agents and tasks to load even if they have ended. */
  change<Value>(missionId: string, relatedIds: readonly string[], work: Work<Value>): Promise<Result<Value>> {
    const load = (session: ClientSession): Promise<Loaded | null> =>
      this.#load(session, missionId, relatedIds);
    return this.#enqueue(
      missionId,
      async () => (await this.#transact(load, work)) ?? unknownMission(missionId),
    );
  }

  /** Like `change`, for the holder of a lease. It is refused once the lease has ended. */
  async act<Value>(
    lease: Lease,
    relatedIds: readonly string[],
    work: (tx: Transaction, agent: AgentRecord) => ReturnType<Work<Value>>,
  ): Promise<Result<Value>> {
    let isKnown = false;
    const result = await this.change(lease.missionId, [lease.agentId, ...relatedIds], (tx) => {
      isKnown = true;
      const holder = holderOf(tx.squad, lease);
      return holder.ok ? work(tx, holder.value) : holder;
    });
    return isKnown || (!result.ok && result.problem.status === 503) ? result : LEASE_ENDED;
  }

  async #load(
    session: ClientSession,
    missionId: string,
    relatedIds: readonly string[],
  ): Promise<Loaded | null> {
    const { db } = this.#store;
    const options = { session, projection: { _id: 0 } };
    const found = await db.missions.findOneAndUpdate({ missionId }, { $inc: { revision: 1 } }, options);
    if (!found) return null;
    const { revision = 0, ...mission } = found;
    const cached = this.#cache.find(missionId, revision);
    const reading = { revision, readAt: cached?.readAt ?? Date.now() };
    const squad = cached
      ? { ...emptySquad(mission), agents: cached.agents, tasks: cached.tasks }
      : await loadSquad(db, session, mission, relatedIds);
    return { before: snapshotOf(squad), squad, reading };
  }

  async #transact<Value>(
    load: (session: ClientSession) => Promise<Loaded | null>,
    work: Work<Value>,
  ): Promise<Result<Value> | null> {
    const { client, db } = this.#store;
    const attempt = async (session: ClientSession): Promise<(Loaded & { result: Result<Value> }) | null> => {
      const loaded = await load(session);
      if (!loaded) return null;
      const { before, squad } = loaded;
      const result = await work({ squad, db, session });
      if (!result.ok) await session.abortTransaction();
      if (!result.ok) return { ...loaded, result };
      if (before && haveTasksMoved(before, squad)) unstall(squad.mission);
      schedule(squad, this.#workerLeaseMs);
      await saveSquad(db, session, before, squad);
      return { ...loaded, result };
    };
    const done = await client.withSession((session) =>
      session.withTransaction(attempt, { readConcern: 'snapshot', timeoutMS: TRANSACT_WITHIN_MS }),
    );
    if (!done?.result.ok) return done?.result ?? null;
    if (done.reading) this.#cache.keep(done.squad, done.reading);
    this.#onCommit(done.before, done.squad);
    return done.result;
  }

  /** Queues changes by mission, because MongoDB aborts and retries the later of two transactions on one document. */
  async #enqueue<Value>(missionId: string, run: () => Promise<Result<Value>>): Promise<Result<Value>> {
    const busy = refuse(503, 'The mission is too busy. Try again shortly.');
    if (this.#queue.lengthOf(missionId) >= MAX_QUEUED_CHANGES) return busy;
    const deadline = Date.now() + TRANSACT_WITHIN_MS;
    return this.#queue.take(missionId, () => (Date.now() < deadline ? run() : busy));
  }
}

interface Loaded {
  before: Snapshot | null;
  squad: Squad;
  reading?: CacheStamp;
}

function haveTasksMoved(before: Snapshot, { tasks }: Squad): boolean {
  return tasks.some((task, place) => task.status !== before.tasks[place]?.status);
}
