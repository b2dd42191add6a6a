import { Kysely, Migrator, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { type Result, refuse } from '#contracts';
import { type Logger, messageOf } from '#kit';
import { MIGRATIONS } from './migrations/index.ts';
import type { Database, Tables } from './tables.ts';

const MAX_CONNECTIONS = 8;
const CONNECT_TIMEOUT_MS = 2000;
/** Frees a connection whose server has stalled. */
const QUERY_TIMEOUT_MS = 30_000;
/** The classes of SQLSTATE that blame the values: cardinality, data, integrity and size. */
const BAD_VALUE = /^(21|22|23|54)/;

/** History's Postgres. It is migrated on first use, so the service can start before the server does. */
export class Store {
  readonly #url: string;
  readonly #db: Database;
  readonly #log: Logger;
  #migrated: Promise<void> | null = null;

  constructor(url: string, log: Logger) {
    this.#url = url;
    this.#log = log;
    this.#db = this.#connect({ max: MAX_CONNECTIONS, query_timeout: QUERY_TIMEOUT_MS });
  }

  async open(): Promise<Database> {
    this.#migrated ??= this.#migrate().catch((error: unknown) => {
      this.#migrated = null;
      throw error;
    });
    await this.#migrated;
    return this.#db;
  }

  /** Runs a request's queries. When they fail because Postgres is away, the caller is told so. */
  async answer<Value>(work: (db: Database) => Promise<Result<Value>>): Promise<Result<Value>> {
    try {
      return await work(await this.open());
    } catch (error) {
      if (await this.check())
        return refuse(503, 'The history service cannot use Postgres. Matches go on, and are stored later.');
      throw error;
    }
  }

  async check(): Promise<string | null> {
    try {
      await sql`select 1`.execute(await this.open());
      return null;
    } catch (error) {
      return `It cannot use Postgres: ${messageOf(error)}`;
    }
  }

  /** Errs towards an outage: the driver reports every trouble with a connection as a plain `Error`. */
  async isOutage(error: unknown): Promise<boolean> {
    if (error instanceof pg.DatabaseError && !BAD_VALUE.test(error.code ?? '')) return true;
    if (error instanceof AggregateError || (error instanceof Error && error.name === 'Error')) return true;
    return (await this.check()) !== null;
  }

  close(): Promise<void> {
    return this.#db.destroy();
  }

  /** On a connection with no query timeout. Kysely takes a lock, so replicas may start together. */
  async #migrate(): Promise<void> {
    const db = this.#connect({ max: 1 });
    try {
      const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
      const { error, results = [] } = await migrator.migrateToLatest();
      if (error) throw error;
      for (const { migrationName } of results) this.#log.info(`Applied migration ${migrationName}`);
    } finally {
      await db.destroy();
    }
  }

  #connect(options: pg.PoolConfig): Database {
    const pool = new pg.Pool({
      connectionString: this.#url,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      onConnect: prepare,
      ...options,
    });
    // Without this listener and each client's, a server that goes away takes the process with it.
    pool.on('error', (error) => this.#log.debug(`Lost an idle connection to Postgres: ${error.message}`));
    return new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  }
}

async function prepare(client: pg.ClientBase): Promise<void> {
  client.on('error', () => {});
  // Until a growing table is analysed its queries look dear, and compiling each takes far longer than running it.
  await client.query('set jit = off');
}
