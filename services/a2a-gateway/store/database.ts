import { Kysely, Migrator, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { type Logger, messageOf } from '#kit';
import type { CoreConfig } from '../config.ts';
import { MIGRATIONS } from './migrations/index.ts';
import type { Database, Tables } from './tables.ts';

const MAX_CONNECTIONS = 8;
/** This is also how long a query waits for its turn at the pool. */
const CONNECT_TIMEOUT_MS = 5000;
const QUERY_TIMEOUT_MS = 30_000;
/** Frees the rows that a frozen replica has locked. */
const IDLE_TRANSACTION_MS = 5000;
const NO_SUCH_DATABASE = '3D000';
/** The second is what the loser of a close race gets. */
const DATABASE_EXISTS = ['42P04', '23505'];

type Urls = Pick<CoreConfig, 'DATABASE_URL' | 'AGORA_A2A_DATABASE_URL'>;

/** The gateway's Postgres. It is created and migrated on first use, so the service can start before the server. */
export class Store {
  readonly #url: string;
  readonly #neighbourUrl: string | null;
  readonly #db: Database;
  readonly #log: Logger;
  /** The last in line for each name. */
  readonly #lines = new Map<string, Promise<unknown>>();
  #migrated: Promise<void> | null = null;

  constructor(urls: Urls, log: Logger) {
    this.#url = urls.AGORA_A2A_DATABASE_URL ?? urlBeside(urls.DATABASE_URL);
    this.#neighbourUrl = urls.AGORA_A2A_DATABASE_URL ? null : urls.DATABASE_URL;
    this.#log = log;
    this.#db = this.#connect(this.#url, { max: MAX_CONNECTIONS, query_timeout: QUERY_TIMEOUT_MS });
  }

  async open(): Promise<Database> {
    this.#migrated ??= this.#prepare().catch((error: unknown) => {
      this.#migrated = null;
      throw error;
    });
    await this.#migrated;
    return this.#db;
  }

  async transact<Value>(work: (db: Database) => Promise<Value>): Promise<Value> {
    return (await this.open()).transaction().execute(async (db) => {
      await sql`set local idle_in_transaction_session_timeout = ${sql.lit(IDLE_TRANSACTION_MS)}`.execute(db);
      return work(db);
    });
  }

  /** One at a time for each name, across replicas. Those in line here hold no connection, which others need. */
  transactInTurn<Value>(name: string, work: (db: Database) => Promise<Value>): Promise<Value> {
    const result = (this.#lines.get(name) ?? Promise.resolve()).then(() =>
      this.transact(async (db) => {
        await sql`select pg_advisory_xact_lock(1, hashtext(${name}))`.execute(db);
        return work(db);
      }),
    );
    const done: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.#lines.get(name) === done && this.#lines.delete(name));
    this.#lines.set(name, done);
    return result;
  }

  async check(): Promise<string | null> {
    try {
      await sql`select 1`.execute(await this.open());
      return null;
    } catch (error) {
      return `It cannot use Postgres: ${messageOf(error)}`;
    }
  }

  close(): Promise<void> {
    return this.#db.destroy();
  }

  async #prepare(): Promise<void> {
    try {
      await this.#migrate();
    } catch (error) {
      if (codeOf(error) !== NO_SUCH_DATABASE || !this.#neighbourUrl) throw error;
      await this.#create(this.#neighbourUrl);
      await this.#migrate();
    }
  }

  async #create(neighbourUrl: string): Promise<void> {
    const db = this.#connect(neighbourUrl, { max: 1 });
    const name = databaseNameOf(this.#url);
    try {
      await sql`create database ${sql.id(name)}`.execute(db);
    } catch (error) {
      if (DATABASE_EXISTS.includes(codeOf(error))) return;
      throw new Error(`${messageOf(error)}. Create the database ${name}, or set AGORA_A2A_DATABASE_URL.`);
    } finally {
      await db.destroy();
    }
  }

  /** On a connection with no query timeout. Kysely takes a lock, so replicas may start together. */
  async #migrate(): Promise<void> {
    const db = this.#connect(this.#url, { max: 1 });
    try {
      const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
      const { error, results = [] } = await migrator.migrateToLatest();
      if (error) throw error;
      for (const { migrationName } of results) this.#log.info(`Applied migration ${migrationName}`);
    } finally {
      await db.destroy();
    }
  }

  #connect(connectionString: string, options: pg.PoolConfig): Database {
    const pool = new pg.Pool({ connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT_MS, ...options });
    // Without these listeners, a server that goes away takes the process with it. Its queries fail anyway.
    pool.on('error', (error) => this.#log.debug(`Lost an idle connection to Postgres: ${error.message}`));
    pool.on('connect', (client) => client.on('error', () => {}));
    return new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  }
}

/** The same server and login, and the database `<name>_a2a`. A socket's URL has no host, which `URL` refuses. */
export function urlBeside(url: string): string {
  const name = encodeURI(`${databaseNameOf(url)}_a2a`);
  return url.replace(/^(\w+:\/\/[^/?]*)[^?]*/, (_all, server: string) => `${server}/${name}`);
}

function databaseNameOf(connectionString: string): string {
  return new pg.Client({ connectionString }).database ?? 'agora';
}

function codeOf(error: unknown): string {
  return error instanceof pg.DatabaseError ? (error.code ?? '') : '';
}
