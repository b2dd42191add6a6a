import { type Result, refuse } from '#contracts';
import type { Logger } from '#kit';
import { Postgres, sqlStateOf } from '#kit/postgres';
import { MIGRATIONS } from './migrations/index.ts';
import { recountQueuedMatches } from './recount.ts';
import type { Database, Tables } from './tables.ts';

/** Postgres overestimates queries on a table that it has not analysed yet, and then wastes time compiling them. */
const NO_JIT = 'set jit = off';
/** The SQLSTATE classes that mean bad values rather than an outage: cardinality, data, integrity and size. */
const BAD_VALUE = /^(21|22|23|54)/;

/** A recount that takes longer than this no longer delays readiness. The supervisor's start-up timeout is longer. */
const LONG_RECOUNT_MS = 15_000;

export class Store extends Postgres<Tables> {
  readonly #log: Logger;
  readonly #longRecountMs: number;
  #isInLongRecount = false;

  constructor(url: string, log: Logger, longRecountMs = LONG_RECOUNT_MS) {
    super({ url, migrations: MIGRATIONS, onConnect: NO_JIT }, log);
    this.#log = log;
    this.#longRecountMs = longRecountMs;
  }

  /** A large history takes minutes to recount. The rest of the stack need not wait for that. */
  get isInLongRecount(): boolean {
    return this.#isInLongRecount;
  }

  /** Finishes the recount before anything is read or stored, so that no answer is based on partial totals. */
  protected override async migrate(): Promise<void> {
    await super.migrate();
    const db = this.connect({ max: 1 });
    const timer = setTimeout(() => {
      this.#isInLongRecount = true;
    }, this.#longRecountMs);
    try {
      await recountQueuedMatches(db, this.#log);
    } finally {
      clearTimeout(timer);
      this.#isInLongRecount = false;
      await db.destroy();
    }
  }

  /** Runs a request's queries. When they fail because Postgres is busy or away, the caller is told so. */
  async answer<Value>(work: (db: Database) => Promise<Result<Value>>): Promise<Result<Value>> {
    if (this.#isInLongRecount)
      return refuse(
        503,
        'History is rating its stored matches again. Matches go on, and are stored afterwards.',
      );
    try {
      return await work(await this.open());
    } catch (error) {
      if (await this.wasUnavailable(error))
        return refuse(503, 'The history service cannot use Postgres. Matches go on, and are stored later.');
      throw error;
    }
  }

  /** In doubt, assumes an outage, since the driver reports every connection failure as a plain `Error`. */
  async isOutage(error: unknown): Promise<boolean> {
    const state = sqlStateOf(error);
    if (state !== null && !BAD_VALUE.test(state)) return true;
    if (error instanceof AggregateError || (error instanceof Error && error.name === 'Error')) return true;
    return (await this.check()) !== null;
  }
}
