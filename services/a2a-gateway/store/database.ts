import { sql } from 'kysely';
import pg from 'pg';
import { KeyedQueue, type Logger, messageOf } from '#kit';
import { NO_SUCH_DATABASE, Postgres, sqlStateOf } from '#kit/postgres';
import type { A2aConfig } from '../config.ts';
import { MIGRATIONS } from './migrations/index.ts';
import type { Database, Tables } from './tables.ts';

/** Postgres ends a transaction that is idle for this long, which releases the locks of a frozen replica. */
const IDLE_TRANSACTION_MS = 5000;
/** Postgres's codes for "the database exists". 23505 occurs when two replicas create it at the same moment. */
const DATABASE_EXISTS = ['42P04', '23505'];

type Urls = Pick<A2aConfig, 'DATABASE_URL' | 'AGORA_A2A_DATABASE_URL'>;

/** The A2A database. Unless the operator names one, it is created on history's server on first use. */
export class Store extends Postgres<Tables> {
  readonly #url: string;
  readonly #historyUrl: string | null;
  readonly #queue = new KeyedQueue();

  constructor(urls: Urls, log: Logger) {
    const url = urls.AGORA_A2A_DATABASE_URL ?? urlBeside(urls.DATABASE_URL);
    super({ url, migrations: MIGRATIONS }, log);
    this.#url = url;
    this.#historyUrl = urls.AGORA_A2A_DATABASE_URL ? null : urls.DATABASE_URL;
  }

  async transact<Value>(work: (db: Database) => Promise<Value>): Promise<Value> {
    return (await this.open()).transaction().execute(async (db) => {
      await sql`set local idle_in_transaction_session_timeout = ${sql.lit(IDLE_TRANSACTION_MS)}`.execute(db);
      return work(db);
    });
  }

  /** Runs one transaction at a time per `name`, across replicas. Waiters queue in memory, without a connection. */
  transactSerially<Value>(name: string, work: (db: Database) => Promise<Value>): Promise<Value> {
    return this.#queue.take(name, () =>
      this.transact(async (db) => {
        await sql`select pg_advisory_xact_lock(1, hashtext(${name}))`.execute(db);
        return work(db);
      }),
    );
  }

  protected override async migrate(): Promise<void> {
    try {
      await super.migrate();
    } catch (error) {
      if (sqlStateOf(error) !== NO_SUCH_DATABASE || !this.#historyUrl) throw error;
      await this.#create(this.#historyUrl);
      await super.migrate();
    }
  }

  async #create(historyUrl: string): Promise<void> {
    const db = this.connect({ connectionString: historyUrl, max: 1 });
    const name = databaseNameOf(this.#url);
    try {
      await sql`create database ${sql.id(name)}`.execute(db);
    } catch (error) {
      if (DATABASE_EXISTS.includes(sqlStateOf(error) ?? '')) return;
      throw new Error(`${messageOf(error)}. Create the database ${name}, or set AGORA_A2A_DATABASE_URL.`);
    } finally {
      await db.destroy();
    }
  }
}

/** Returns the URL with its database changed to `<name>_a2a`. Uses a regex, as `URL` rejects a Unix socket's URL. */
export function urlBeside(url: string): string {
  const name = encodeURI(`${databaseNameOf(url)}_a2a`);
  return url.replace(/^(\w+:\/\/[^/?]*)[^?]*/, (_all, server: string) => `${server}/${name}`);
}

function databaseNameOf(connectionString: string): string {
  return new pg.Client({ connectionString }).database ?? 'agora';
}
