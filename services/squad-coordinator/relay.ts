/**
 * Copies missions' events from MongoDB (the outbox) to NATS, following a change stream from a stored resume token.
 * Every replica does so. Each append names the event that it must follow, so every event is stored once and in order.
 */
import { LRUCache } from 'lru-cache';
import { type ChangeStreamInsertDocument, type ChangeStreamOptions, MongoServerError } from 'mongodb';
import { SQUAD_LOG, type SquadEvent } from '#contracts';
import { type Bus, EventLog, onAbort, type Recovery } from '#kit';
import { markChange } from './recovery.ts';
import type { Collections, EventRecord } from './store/collections.ts';
import type { Store } from './store/database.ts';

const SAVE_TOKEN_EVERY_MS = 1000;
const REMEMBERED_MISSIONS = 10_000;
/** MongoDB's error codes for an unusable resume token: the oplog has moved past it, or it is another server's. */
const INVALID_TOKEN_CODES = [260, 280, 286];

export function keepRelaying(store: Store, bus: Bus, recovery: Recovery, signal: AbortSignal): Promise<void> {
  return bus.keep('Relaying events', signal, async (_link, linked) => {
    await store.open();
    await recovery.passed(linked);
    if (linked.aborted) return;
    try {
      await follow(store, bus, linked);
    } catch (error) {
      if (!(error instanceof MongoServerError && INVALID_TOKEN_CODES.includes(Number(error.code))))
        throw error;
      await store.db.meta.deleteOne({ _id: 'relay' });
    }
  });
}

async function follow(store: Store, bus: Bus, signal: AbortSignal): Promise<void> {
  const { db } = store;
  const relay = new Relay(db, bus);
  const start = await startOf(store, relay);
  const changes = db.events.watch<EventRecord, ChangeStreamInsertDocument<EventRecord>>(
    [{ $match: { operationType: 'insert' } }],
    start,
  );
  onAbort(signal, () => void changes.close().catch(() => {}));
  let savedAt = 0;
  for await (const { _id: resumeToken, fullDocument } of changes) {
    const logSeq = await relay.upTo(fullDocument.missionId, fullDocument.ordinal, fullDocument.event);
    // Save progress only now and then, but always at a mission's first event, so a short mission's loss is noticed.
    if (fullDocument.ordinal > 1 && Date.now() - savedAt < SAVE_TOKEN_EVERY_MS) continue;
    await markChange(bus, db, fullDocument.event.time);
    await db.meta.updateOne({ _id: 'relay' }, { $set: { resumeToken }, $max: { logSeq } }, { upsert: true });
    savedAt = Date.now();
  }
}

/** Where to start the change stream. With no stored token, all earlier events are relayed first. */
async function startOf({ client, db }: Store, relay: Relay): Promise<ChangeStreamOptions> {
  const saved = await db.meta.findOne({ _id: 'relay' });
  if (saved) return { resumeAfter: saved.resumeToken };
  const { operationTime } = await client.db().command({ ping: 1 });
  const missions = db.missions.find({}, { projection: { missionId: 1, lastSeq: 1 } });
  for await (const { missionId, lastSeq } of missions) await relay.upTo(missionId, lastSeq);
  return { startAtOperationTime: operationTime };
}

interface Position {
  /** The mission's last event on NATS: `seq` is its number in the mission, and `logSeq` its sequence in the log. */
  seq: number;
  logSeq: number;
}

const NOTHING_TO_RELAY: Position = { seq: Number.POSITIVE_INFINITY, logSeq: 0 };

export class Relay {
  readonly #db: Collections;
  readonly #log: EventLog<SquadEvent>;
  readonly #positions = new LRUCache<string, Position>({ max: REMEMBERED_MISSIONS });

  constructor(db: Collections, bus: Bus) {
    this.#db = db;
    this.#log = new EventLog(bus, SQUAD_LOG);
  }

  /**
   * Appends the mission's events up to `seq` that the log lacks. `latest` is event `seq`, if the caller has it.
   * Returns the log sequence of the mission's last event.
   */
  async upTo(missionId: string, seq: number, latest?: SquadEvent): Promise<number> {
    let position = this.#positions.get(missionId) ?? (await this.#positionOf(missionId));
    while (position.seq < seq) {
      const next =
        latest && position.seq + 1 === seq ? latest : await this.#eventAfter(missionId, position.seq);
      if (!next) break;
      const logSeq = await this.#log.append(missionId, next, position.logSeq);
      // A first event can be appended even after a deletion has purged the log, so check for a deletion again.
      position =
        logSeq === null || position.logSeq === 0
          ? await this.#positionOf(missionId)
          : { seq: next.data.seq, logSeq };
    }
    this.#positions.set(missionId, position);
    return position.logSeq;
  }

  async #positionOf(missionId: string): Promise<Position> {
    const last = await this.#log.last(missionId);
    if (await this.#db.deletions.findOne({ _id: missionId })) {
      await this.#log.purge(missionId);
      return NOTHING_TO_RELAY;
    }
    return { seq: last?.event.data.seq ?? 0, logSeq: last?.seq ?? 0 };
  }

  /** The mission's next event after `seq`. Events older than the log's retention are skipped. */
  async #eventAfter(missionId: string, seq: number): Promise<SquadEvent | undefined> {
    const createdAt = { $gt: new Date(Date.now() - SQUAD_LOG.maxAgeMs) };
    const options = { sort: { ordinal: 1 }, readConcern: 'majority' } as const;
    return (await this.#db.events.findOne({ missionId, ordinal: { $gt: seq }, createdAt }, options))?.event;
  }
}
