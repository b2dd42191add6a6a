/**
 * Rows are saved in COPY's text format. A restore recreates the tables by running the migrations that the archive
 * names.
 */
import { pipeline } from 'node:stream/promises';
import {
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresDialect,
  PostgresIntrospector,
  PostgresQueryCompiler,
} from 'kysely';
import pg from 'pg';
import copyStreams from 'pg-copy-streams';
import { z } from 'zod';
import { applyMigrations, type Migrations, NO_SUCH_DATABASE } from '#kit/postgres';
import { MIGRATIONS as A2A_MIGRATIONS } from '../../../services/a2a-gateway/admin.ts';
import { MIGRATIONS as HISTORY_MIGRATIONS } from '../../../services/history/admin.ts';
import { codeOf } from '../errors.ts';
import type { Section } from './archive.ts';

const CONNECT_TIMEOUT_MS = 10_000;

const NO_SUCH_TABLE = '42P01';

/** Agora's databases, in backup order. A2A tasks refer to matches, so saving the tasks first leaves none dangling. */
export const DATABASES = ['a2a', 'history'] as const;
export type DatabaseName = (typeof DATABASES)[number];
export type DatabaseUrls = Record<DatabaseName, string>;

const MIGRATIONS: Record<DatabaseName, Migrations> = {
  a2a: A2A_MIGRATIONS,
  history: HISTORY_MIGRATIONS,
};

export const databaseAboutSchema = z.object({
  kind: z.literal('database'),
  database: z.enum(DATABASES),
  migrations: z.array(z.string()),
  sequences: z.array(z.object({ name: z.string(), value: z.string() })),
});
type DatabaseAbout = z.infer<typeof databaseAboutSchema>;

export const tableAboutSchema = z.object({
  kind: z.literal('table'),
  database: z.enum(DATABASES),
  table: z.string(),
});
type TableAbout = z.infer<typeof tableAboutSchema>;

export function unknownMigration(database: DatabaseName, names: readonly string[]): string | undefined {
  return names.find((name) => !Object.hasOwn(MIGRATIONS[database], name));
}

export async function hasDatabase(url: string): Promise<boolean> {
  const client = await connectIfPresent(url);
  return client !== null && (await appliedMigrations(client).finally(() => client.end())).length > 0;
}

/** Yields a consistent snapshot of one database, or nothing if the service that owns it has never run. */
export async function* captureDatabase(
  database: DatabaseName,
  url: string,
): AsyncGenerator<Section<DatabaseAbout | TableAbout>> {
  const client = await connectIfPresent(url);
  if (!client) return;
  try {
    await client.query('begin isolation level repeatable read read only');
    const migrations = await appliedMigrations(client);
    if (migrations.length === 0) return;
    const unknown = unknownMigration(database, migrations);
    if (unknown) throw new Error(`A later release of Agora wrote this Postgres (${unknown}). Use that one.`);
    const tables = await ourTables(client, database);
    const sequences = await ourSequences(client, database, tables);
    const path = `postgres/${database}`;
    yield { path, about: { kind: 'database', database, migrations, sequences }, chunks: [] };
    for (const table of tables) {
      const chunks = client.query(copyStreams.to(`copy ${pg.escapeIdentifier(table)} to stdout`));
      // Without a listener, an error before the stream is read would crash the process.
      chunks.on('error', () => {});
      yield { path: `${path}/${table}`, about: { kind: 'table', database, table }, chunks };
    }
  } finally {
    await client.end();
  }
}

/** Makes the empty tables, as they were when the archive was written. The service applies later migrations. */
export async function loadDatabase(urls: DatabaseUrls, about: DatabaseAbout): Promise<void> {
  const { database, migrations, sequences } = about;
  await createIfMissing(urls[database], urls.history);
  const pool = new pg.Pool({ connectionString: urls[database], max: 1 }).on('error', () => {});
  const db = new Kysely({ dialect: new PostgresDialect({ pool }) });
  const wanted = Object.entries(MIGRATIONS[database]).filter(([name]) => migrations.includes(name));
  await applyMigrations(db, Object.fromEntries(wanted)).finally(() => db.destroy());
  await withClient(urls[database], async (client) => {
    // Delete rows that a migration inserted, because the archive holds them too.
    await client.query(`truncate ${(await ourTables(client, database)).map(pg.escapeIdentifier)}`);
    for (const { name, value } of sequences) await client.query('select setval($1, $2)', [name, value]);
  });
}

export function loadTable(urls: DatabaseUrls, { about, chunks }: Section<TableAbout>): Promise<void> {
  const table = pg.escapeIdentifier(about.table);
  return withClient(urls[about.database], async (client) => {
    // Disable triggers, because the rows that they would derive are in the archive already.
    await client.query(`begin; alter table ${table} disable trigger user`);
    await pipeline(chunks, client.query(copyStreams.from(`copy ${table} from stdin`)));
    await client.query(`alter table ${table} enable trigger user; commit`);
    await client.query(`vacuum analyze ${table}`);
  });
}

/** Drops what the migrations made. Whatever else is in the database stays. */
export async function clearDatabase(database: DatabaseName, url: string): Promise<void> {
  // If no migration has run here, a table with one of Agora's names is the user's own, and must not be dropped.
  if (!(await hasDatabase(url))) return;
  const objects = [...(await objectsOf(database)), ...KYSELY_TABLES];
  const drops = objects.map(({ kind, name }) => `drop ${kind} if exists ${name} cascade`);
  await withClient(url, (client) => client.query(drops.join('; ')));
}

interface DatabaseObject {
  kind: string;
  name: string;
}

const KYSELY_TABLES = ['kysely_migration', 'kysely_migration_lock'].map((name) => ({ kind: 'table', name }));
const CREATION =
  /create (?:or replace |unlogged )?(table|function|type|sequence|(?:materialized )?view|statistics) (?:if not exists )?"?(\w+)/gi;

/** Lists the objects that the migrations create, by running them against a dummy driver and reading the SQL. */
export async function objectsOf(database: DatabaseName): Promise<DatabaseObject[]> {
  const statements: string[] = [];
  const dry = new Kysely({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createDriver: () => new DummyDriver(),
      createIntrospector: (db) => new PostgresIntrospector(db),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
    log: ({ query }) => void statements.push(query.sql),
  });
  for (const migration of Object.values(MIGRATIONS[database])) await migration.up(dry);
  const creations = statements.join(';').replace(/\s+/g, ' ').matchAll(CREATION);
  return [...creations].map(([, kind = '', name = '']) => ({ kind: kind.toLowerCase(), name }));
}

/** Agora's tables in creation order, so that each comes after the tables that it references. */
async function ourTables(client: pg.Client, database: DatabaseName): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    `select name from unnest($1::text[]) with ordinality as made (name, place)
     join pg_class on oid = to_regclass(name) where relkind = 'r' order by place`,
    [[...new Set((await objectsOf(database)).map(({ name }) => name))]],
  );
  return rows.map(({ name }) => name);
}

async function ourSequences(
  client: pg.Client,
  database: DatabaseName,
  tables: string[],
): Promise<DatabaseAbout['sequences']> {
  const { rows } = await client.query<DatabaseAbout['sequences'][number]>(
    `select relname as name, pg_sequence_last_value(oid)::text as value from pg_class
     where case when relkind = 'S' and (
       oid in (select to_regclass(name) from unnest($1::text[]) as name)
       or oid in (select objid from pg_depend where refobjid = any($2::regclass[]))
     ) then pg_sequence_last_value(oid) is not null end`,
    [(await objectsOf(database)).map(({ name }) => name), tables],
  );
  return rows;
}

async function appliedMigrations(client: pg.Client): Promise<string[]> {
  try {
    const { rows } = await client.query<{ name: string }>('select name from kysely_migration order by name');
    return rows.map(({ name }) => name);
  } catch (error) {
    if (codeOf(error) === NO_SUCH_TABLE) return [];
    throw error;
  }
}

async function createIfMissing(url: string, neighbourUrl: string): Promise<void> {
  const present = await connectIfPresent(url);
  if (present) return present.end();
  const name = pg.escapeIdentifier(new pg.Client(url).database ?? '');
  await withClient(neighbourUrl, (client) => client.query(`create database ${name}`));
}

async function connect(connectionString: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  // A lost connection also fails the query in progress, so the error is handled there.
  await client.on('error', () => {}).connect();
  await client.query("set datestyle = 'ISO'; set extra_float_digits = 3; set statement_timeout = 0");
  return client;
}

function connectIfPresent(url: string): Promise<pg.Client | null> {
  return connect(url).catch((error: unknown) =>
    codeOf(error) === NO_SUCH_DATABASE ? null : Promise.reject(error),
  );
}

async function withClient(url: string, use: (client: pg.Client) => Promise<unknown>): Promise<void> {
  const client = await connect(url);
  await use(client).finally(() => client.end());
}
