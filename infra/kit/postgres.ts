/** `#kit/postgres`. It has an entry of its own, so that the services without Postgres start without its driver. */
import { Kysely, type Migration, Migrator, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { lazily } from './async/async.ts';
import { isBrokenSocket } from './nats/failures.ts';
import { type Logger, messageOf } from './telemetry/logger.ts';

export const MAX_CONNECTIONS = 8;
/** Also how long a query waits for its turn at the pool. Less than a caller waits, so that it hears the cause. */
const CONNECT_TIMEOUT_MS = 4000;
/** Frees a connection whose server has stalled. */
const QUERY_TIMEOUT_MS = 30_000;

/** SQLSTATEs of a broken connection, too many of them and a server that stops or starts. */
const NO_CONNECTION_CODE = /^(08|53300|57P0[1-3])/;
/** The driver gives these no code. */
const NO_CONNECTION_TEXT =
  /^(timeout ex|Query read timeout|Connection terminated|Client has encountered a conn)/;

export const NO_SUCH_DATABASE = '3D000';

export type Migrations = Record<string, Migration>;

export interface PostgresOptions {
  url: string;
  migrations: Migrations;
  /** SQL with which each connection begins. */
  onConnect?: string;
}

/** A service's database. It is migrated on first use, so the service can start before the server does. */
export class Postgres<Tables> {
  readonly #options: PostgresOptions;
  readonly #log: Logger;
  readonly #db: Kysely<Tables>;
  readonly #migrated = lazily(() => this.migrate());

  constructor(options: PostgresOptions, log: Logger) {
    this.#options = options;
    this.#log = log;
    this.#db = this.connect({ max: MAX_CONNECTIONS, query_timeout: QUERY_TIMEOUT_MS });
  }

  async open(): Promise<Kysely<Tables>> {
    await this.#migrated();
    return this.#db;
  }

  async check(): Promise<string | null> {
    try {
      await sql`select 1`.execute(await this.open());
      return null;
    } catch (error) {
      return `It cannot use Postgres: ${messageOf(error)}`;
    }
  }

  /** Whether work failed because the server was busy or away, even if it is back by now. */
  async wasUnavailable(error: unknown): Promise<boolean> {
    if (isBrokenSocket(error) || NO_CONNECTION_CODE.test(sqlStateOf(error) ?? '')) return true;
    return NO_CONNECTION_TEXT.test(messageOf(error)) || (await this.check()) !== null;
  }

  close(): Promise<void> {
    return this.#db.destroy();
  }

  /** On a connection with no query timeout. */
  protected async migrate(): Promise<void> {
    const db = this.connect({ max: 1 });
    const applied = await applyMigrations(db, this.#options.migrations).finally(() => db.destroy());
    for (const name of applied) this.#log.info(`Applied migration ${name}`);
  }

  protected connect(config: pg.PoolConfig): Kysely<Tables> {
    const { url, onConnect } = this.#options;
    // Without a listener on the pool and on each client, a server that goes away takes the process with it.
    const pool = new pg.Pool({
      connectionString: url,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      async onConnect(client): Promise<void> {
        client.on('error', () => {});
        if (onConnect) await client.query(onConnect);
      },
      ...config,
    });
    pool.on('error', (error) => this.#log.debug(`Lost an idle connection to Postgres: ${error.message}`));
    return new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  }
}

/** Gives the names of those that were new. Kysely takes a lock, so replicas may start together. */
export async function applyMigrations<Tables>(db: Kysely<Tables>, migrations: Migrations): Promise<string[]> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => migrations } });
  const { error, results = [] } = await migrator.migrateToLatest();
  if (error) throw error;
  return results.map(({ migrationName }) => migrationName);
}

/** Null for an error that the server did not send. */
export function sqlStateOf(error: unknown): string | null {
  return error instanceof pg.DatabaseError ? (error.code ?? '') : null;
}
