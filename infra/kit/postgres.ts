/** `#kit/postgres` is a separate entry point, so that services without Postgres do not load its driver. */
import { Kysely, type Migration, Migrator, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { lazily } from './async/async.ts';
import { isBrokenSocket } from './nats/failures.ts';
import { type Logger, messageOf } from './telemetry/logger.ts';

export const MAX_CONNECTIONS = 8;
/**
 * The longest wait for a new or pooled connection. It is shorter than a request's timeout, so callers see the cause.
 */
const CONNECT_TIMEOUT_MS = 4000;
/** The longest wait for a query's answer. It frees a connection whose server has stopped answering. */
const QUERY_TIMEOUT_MS = 30_000;

/** The SQLSTATEs for a broken connection, too many connections, and a server that is stopping or starting. */
const NO_CONNECTION_CODE = /^(08|53300|57P0[1-3])/;
/** Connection errors to which the driver gives no code. */
const NO_CONNECTION_TEXT =
  /^(timeout ex|Query read timeout|Connection terminated|Client has encountered a conn)/;

export const NO_SUCH_DATABASE = '3D000';

export type Migrations = Record<string, Migration>;

export interface PostgresOptions {
  url: string;
  migrations: Migrations;
  /** SQL to run on each new connection. */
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

  /** Whether the error means that Postgres was busy or down, even if it has recovered since. */
  async wasUnavailable(error: unknown): Promise<boolean> {
    if (isBrokenSocket(error) || NO_CONNECTION_CODE.test(sqlStateOf(error) ?? '')) return true;
    return NO_CONNECTION_TEXT.test(messageOf(error)) || (await this.check()) !== null;
  }

  close(): Promise<void> {
    return this.#db.destroy();
  }

  /** Applies pending migrations, on a separate connection with no query timeout, since a migration may take long. */
  protected async migrate(): Promise<void> {
    const db = this.connect({ max: 1 });
    const applied = await applyMigrations(db, this.#options.migrations).finally(() => db.destroy());
    for (const name of applied) this.#log.info(`Applied migration ${name}`);
  }

  protected connect(config: pg.PoolConfig): Kysely<Tables> {
    const { url, onConnect } = this.#options;
    // Without an error listener on the pool and on each client, a lost connection crashes the process.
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

/** Returns the names of the migrations that it applied. Kysely takes a lock, so replicas may start together. */
export async function applyMigrations<Tables>(db: Kysely<Tables>, migrations: Migrations): Promise<string[]> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => migrations } });
  const { error, results = [] } = await migrator.migrateToLatest();
  if (error) throw error;
  return results.map(({ migrationName }) => migrationName);
}

/** The SQLSTATE code of an error from the Postgres server, or null for any other error. */
export function sqlStateOf(error: unknown): string | null {
  return error instanceof pg.DatabaseError ? (error.code ?? '') : null;
}
