/** Captures, loads and clears NATS, Postgres and MongoDB together. */
import type { Db } from 'mongodb';
import { z } from 'zod';
import { MATCH_LOG } from '#contracts';
import { urlBeside } from '../../../services/a2a-gateway/admin.ts';
import { commaListSchema } from '../../kit/config.ts';
import { StreamCopier } from '../../kit/nats/backup/stream-copier.ts';
import { messageOf } from '../errors.ts';
import type { ServerName } from '../servers/server.ts';
import type { Section } from './archive.ts';
import * as mongodb from './mongodb.ts';
import * as postgres from './postgres.ts';
import * as streams from './streams.ts';

export const aboutSchema = z.discriminatedUnion('kind', [
  streams.streamAboutSchema,
  postgres.databaseAboutSchema,
  postgres.tableAboutSchema,
  mongodb.collectionAboutSchema,
]);
export type About = z.infer<typeof aboutSchema>;

export const SERVER_OF: Record<About['kind'], ServerName> = {
  stream: 'nats',
  database: 'postgres',
  table: 'postgres',
  collection: 'mongodb',
};

export type Urls = Partial<Record<ServerName, string>>;

/** Connections to the stores. A null store is skipped. */
export interface Stores {
  nats: StreamCopier | null;
  postgres: postgres.DatabaseUrls | null;
  mongodb: Db | null;
}

export async function withStores<Value>(
  urls: Urls,
  env: NodeJS.ProcessEnv,
  use: (stores: Stores) => Promise<Value>,
): Promise<Value> {
  const stores: Stores = { nats: null, postgres: null, mongodb: null };
  try {
    if (urls.nats) stores.nats = await reach('NATS', StreamCopier.connect(commaListSchema.parse(urls.nats)));
    if (urls.postgres) {
      await reach('PostgreSQL', postgres.hasDatabase(urls.postgres));
      const a2a = env.AGORA_A2A_DATABASE_URL || urlBeside(urls.postgres);
      stores.postgres = { history: urls.postgres, a2a };
    }
    if (urls.mongodb) stores.mongodb = await reach('MongoDB', mongodb.connectMongo(urls.mongodb));
    return await use(stores);
  } finally {
    await Promise.allSettled([stores.nats?.close(), stores.mongodb?.client.close()]);
  }
}

function reach<Value>(title: string, connecting: Promise<Value>): Promise<Value> {
  return connecting.catch((error: unknown) => {
    throw new Error(`Cannot reach ${title}: ${messageOf(error)}`);
  });
}

/**
 * Yields every store's data for a backup. The stack may be running, so the order matters: a store that is derived from
 * another is captured first, and catches up after a restore. The manual's page on backups explains each step.
 */
export async function* capture(stores: Stores): AsyncGenerator<Section<About>> {
  const { nats } = stores;
  const positions = nats ? await streams.readPositions(nats) : new Map();
  for (const database of postgres.DATABASES) {
    if (stores.postgres) yield* postgres.captureDatabase(database, stores.postgres[database]);
  }
  if (nats) yield* streams.captureStreams(nats, streams.OTHER_LOGS, positions);
  if (stores.mongodb) yield* mongodb.captureMongo(stores.mongodb);
  if (nats) yield* streams.captureStreams(nats, streams.ARENA_LOGS, positions, await streams.findCut(nats));
  if (nats) yield* streams.captureStreams(nats, streams.KEPT_BUCKETS, positions);
}

/** The name of a migration, stream or collection in this section that this release does not know, if any. */
export function unknownNameIn(about: About): string | undefined {
  if (about.kind === 'database') return postgres.unknownMigration(about.database, about.migrations);
  if (about.kind === 'table') return undefined;
  const [name, known] =
    about.kind === 'stream'
      ? [about.config.name, streams.KEPT_STREAMS]
      : [about.collection, mongodb.COLLECTIONS];
  return known.includes(name) ? undefined : name;
}

export async function load(stores: Stores, section: Section, replicas: number): Promise<void> {
  const about = aboutSchema.parse(section.about);
  const { nats, postgres: databases, mongodb: db } = stores;
  if (about.kind === 'stream' && nats) await streams.loadStream(nats, { ...section, about }, replicas);
  if (about.kind === 'database' && databases) await postgres.loadDatabase(databases, about);
  if (about.kind === 'table' && databases) await postgres.loadTable(databases, { ...section, about });
  if (about.kind === 'collection' && db) await mongodb.loadCollection(db, { ...section, about });
}

/** Deletes Agora's streams, tables and collections. Other data on a user's own server stays. */
export async function clear(stores: Stores): Promise<void> {
  for (const stream of streams.ALL_STREAMS) await stores.nats?.delete(stream);
  for (const database of postgres.DATABASES) {
    if (stores.postgres) await postgres.clearDatabase(database, stores.postgres[database]);
  }
  if (stores.mongodb) await mongodb.clearMongo(stores.mongodb);
}

/** The stores that hold any of Agora's data. */
export async function storesWithData(stores: Stores): Promise<ServerName[]> {
  const { nats, postgres: databases, mongodb: db } = stores;
  const some = async (checks: Promise<unknown>[]): Promise<boolean> =>
    (await Promise.all(checks)).some(Boolean);
  const used: ServerName[] = [];
  if (nats && (await some(streams.ALL_STREAMS.map((stream) => nats.describe(stream))))) used.push('nats');
  if (databases && (await some(Object.values(databases).map(postgres.hasDatabase)))) used.push('postgres');
  if (db && (await mongodb.presentCollections(db)).length > 0) used.push('mongodb');
  return used;
}

export async function presentReplicas({ nats }: Stores): Promise<number> {
  return (await nats?.describe(MATCH_LOG.stream))?.replicas ?? 1;
}
