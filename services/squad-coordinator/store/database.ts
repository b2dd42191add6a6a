import { MongoClient } from 'mongodb';
import { DEFAULT_MISSION_ID, type Result, refuse } from '#contracts';
import { lazily, messageOf } from '#kit';
import { newMission } from '../rules/missions.ts';
import { type Collections, collectionsOf, databaseOf, INDEXES } from './collections.ts';
import { isTransient } from './transient-errors.ts';

const SCHEMA_VERSION = 1;
const FIND_SERVER_WITHIN_MS = 1500;
/** How long a MongoDB connection may wait on a silent server before it is closed. */
const SOCKET_TIMEOUT_MS = 20_000;
const DEFAULT_GOAL = 'The tasks and agents that name no mission.';

const UNAVAILABLE = refuse(503, 'The squad-coordinator service cannot use MongoDB. Try again shortly.');

/** The coordinator's MongoDB. It is set up on first use, so the service can start before the server does. */
export class Store {
  readonly client: MongoClient;
  readonly db: Collections;
  readonly open = lazily(() => this.#prepare());

  constructor(url: string) {
    this.client = new MongoClient(url, {
      appName: 'agora-squad-coordinator',
      // Wait for a journalled majority, so writes survive a crash. The relay's change stream shows only such writes.
      writeConcern: { w: 'majority', journal: true },
      readPreference: 'primary',
      ignoreUndefined: true,
      serverSelectionTimeoutMS: FIND_SERVER_WITHIN_MS,
      connectTimeoutMS: FIND_SERVER_WITHIN_MS,
      socketTimeoutMS: SOCKET_TIMEOUT_MS,
    });
    this.db = collectionsOf(databaseOf(this.client, url));
  }

  /** Runs a request's handler, and answers 503 if it fails because MongoDB is unavailable or busy. */
  async answer<Value>(work: () => Promise<Result<Value>>): Promise<Result<Value>> {
    try {
      await this.open();
      return await work();
    } catch (error) {
      if (isTransient(error) || (await this.check())) return UNAVAILABLE;
      throw error;
    }
  }

  async check(): Promise<string | null> {
    try {
      await this.open();
      await this.client.db().command({ ping: 1 }, { timeoutMS: FIND_SERVER_WITHIN_MS });
      return null;
    } catch (error) {
      return `It cannot use MongoDB: ${messageOf(error)}`;
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }

  /** Sets up the database. Every step is idempotent, so replicas may start at the same time. */
  async #prepare(): Promise<void> {
    const { db, client } = this;
    await client.connect();
    const { setName, msg } = await client.db().command({ hello: 1 });
    if (!setName && msg !== 'isdbgrid') {
      throw new Error('squads need transactions, and so a replica set. One member will do.');
    }
    const schema = await db.meta.findOne({ _id: 'schema' });
    if (schema && schema.version !== SCHEMA_VERSION) {
      throw new Error(`its data has version ${schema.version}, which a later release of Agora wrote.`);
    }
    // Create the indexes at every start, because an existing database may lack a newer collection.
    await Promise.all(
      Object.entries(INDEXES).map(([name, indexes]) => db[name as keyof Collections].createIndexes(indexes)),
    );
    if (schema) return;
    const missionId = DEFAULT_MISSION_ID;
    const given = { missionId, goal: DEFAULT_GOAL, owner: null, ordinal: 0, limits: {} };
    const mission = newMission(given, new Date());
    await db.missions.updateOne({ missionId }, { $setOnInsert: mission }, { upsert: true });
    await db.meta.updateOne(
      { _id: 'schema' },
      { $setOnInsert: { version: SCHEMA_VERSION } },
      { upsert: true },
    );
  }
}
