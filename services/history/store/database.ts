import { type Result, refuse } from '#contracts';
import type { Logger } from '#kit';
import { Postgres, sqlStateOf } from '#kit/postgres';
import { MIGRATIONS } from './migrations/index.ts';
import { recountQueuedMatches } from './recount.ts';
import type { Database, Tables } from './tables.ts';

/** Turns off query compilation. Postgres overestimates queries on a table it has not analysed, and wastes time compiling. */
const NO_JIT = 'set jit = off';
/** The SQLSTATE classes that mean bad values rather than an outage: cardinality, data, integrity and size. */
const BAD_VALUE = /^(21|22|23|54)/;

/** After a recount of the ratings has run this long, the service reports ready anyway, before the supervisor's timeout. */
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

  /** Whether a recount of the ratings has run past LONG_RECOUNT_MS. It can take minutes, and the stack need not wait for it. */
  get isInLongRecount(): boolean {
    return this.#isInLongRecount;
  }

  /** Migrates, then finishes any recount of the ratings, so that no answer is based on partial totals. */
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

  /** Whether an error means that Postgres is down. A plain `Error` counts, since the driver reports connection failures so. */
  async isOutage(error: unknown): Promise<boolean> {
    const state = sqlStateOf(error);
    if (state !== null && !BAD_VALUE.test(state)) return true;
    if (error instanceof AggregateError || (error instanceof Error && error.name === 'Error')) return true;
    return (await this.check()) !== null;
  }
}
