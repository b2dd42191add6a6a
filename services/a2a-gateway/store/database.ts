import { sql } from 'kysely';
import pg from 'pg';
import { KeyedQueue, type Logger, messageOf } from '#kit';
import { NO_SUCH_DATABASE, Postgres, sqlStateOf } from '#kit/postgres';
import type { A2aConfig } from '../config.ts';
import { MIGRATIONS } from './migrations/index.ts';
import type { Database, Tables } from './tables.ts';

/** Frees the rows that a frozen replica has locked. */
const IDLE_TRANSACTION_MS = 5000;
/** The second is what the loser of a close race gets. */
const DATABASE_EXISTS = ['42P04', '23505'];

type Urls = Pick<A2aConfig, 'DATABASE_URL' | 'AGORA_A2A_DATABASE_URL'>;

/** Unless the operator names a database, one is created beside history's on first use. */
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

  /** One at a time for each name, across replicas. Those in line here hold no connection, which others need. */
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

/** The same server and login, and the database `<name>_a2a`. A socket's URL has no host, which `URL` refuses. */
export function urlBeside(url: string): string {
  const name = encodeURI(`${databaseNameOf(url)}_a2a`);
  return url.replace(/^(\w+:\/\/[^/?]*)[^?]*/, (_all, server: string) => `${server}/${name}`);
}

function databaseNameOf(connectionString: string): string {
  return new pg.Client({ connectionString }).database ?? 'agora';
}
