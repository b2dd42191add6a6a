/** Documents are saved as concatenated BSON, as in the files of `mongodump`. */
import { BSON, type Db, type Document, type IndexDescription, MongoClient } from 'mongodb';
import { z } from 'zod';
import { databaseOf, INDEXES } from '../../../services/squad-coordinator/admin.ts';
import { codeOf } from '../errors.ts';
import type { Section } from './archive.ts';

const FIND_SERVER_WITHIN_MS = 10_000;
const SNAPSHOT_TOO_OLD = 239;
/** The collections to back up. `meta` is last: the coordinator takes its presence to mean that the rest is set up. */
export const COLLECTIONS = [...Object.keys(INDEXES), 'meta'];
/** A filter that leaves out the event relay's resume token, which is valid only on this server and is not needed. */
const ALL_BUT_RELAY_TOKEN = { _id: { $ne: 'relay' } };
const KEEP_TYPES = { promoteValues: false, bsonRegExp: true };

export const collectionAboutSchema = z.object({
  kind: z.literal('collection'),
  collection: z.string(),
  indexes: z.array(z.looseObject({ key: z.record(z.string(), z.unknown()) })),
});
type CollectionAbout = z.infer<typeof collectionAboutSchema>;

export async function connectMongo(url: string): Promise<Db> {
  const client = await MongoClient.connect(url, {
    appName: 'agora-backup',
    writeConcern: { w: 'majority', journal: true },
    readPreference: 'primary',
    serverSelectionTimeoutMS: FIND_SERVER_WITHIN_MS,
  });
  return databaseOf(client, url);
}

export async function presentCollections(db: Db): Promise<string[]> {
  const present = await db.listCollections({}, { nameOnly: true }).toArray();
  return COLLECTIONS.filter((name) => present.some((collection) => collection.name === name));
}

/** Yields every collection from one consistent snapshot. */
export async function* captureMongo(db: Db): AsyncGenerator<Section<CollectionAbout>> {
  const session = db.client.startSession({ snapshot: true });
  async function* documentsOf(name: string): AsyncGenerator<Uint8Array> {
    const documents = db.collection<{ _id: string }>(name).find(ALL_BUT_RELAY_TOKEN, { session, raw: true });
    try {
      yield* documents as AsyncIterable<unknown> as AsyncIterable<Uint8Array>;
    } catch (error) {
      if (codeOf(error) !== SNAPSHOT_TOO_OLD) throw error;
      throw new Error(
        'MongoDB dropped its snapshot before all was read. Raise its minSnapshotHistoryWindowInSeconds.',
      );
    }
  }
  try {
    for (const collection of await presentCollections(db)) {
      const indexes = (await db.collection(collection).indexes()).filter(({ name }) => name !== '_id_');
      const about = { kind: 'collection', collection, indexes } as const;
      yield { path: `mongodb/${collection}`, about, chunks: documentsOf(collection) };
    }
  } finally {
    await session.endSession();
  }
}

export async function loadCollection(db: Db, { about, chunks }: Section<CollectionAbout>): Promise<void> {
  const collection = await db.createCollection(about.collection);
  if (about.indexes.length > 0) await collection.createIndexes(about.indexes as IndexDescription[]);
  for await (const chunk of chunks) await collection.insertMany(documentsIn(Buffer.from(chunk)));
}

export async function clearMongo(db: Db): Promise<void> {
  for (const name of await presentCollections(db)) await db.dropCollection(name);
}

function documentsIn(part: Buffer): Document[] {
  const documents: Document[] = [];
  for (let at = 0; at < part.length; at += part.readInt32LE(at)) {
    documents.push(BSON.deserialize(part.subarray(at, at + part.readInt32LE(at)), KEEP_TYPES));
  }
  return documents;
}
