import { type Result, refuse } from '#contracts';
import type { Logger } from '#kit';
import { Postgres, sqlStateOf } from '#kit/postgres';
import { MIGRATIONS } from './migrations/index.ts';
import { recountQueuedMatches } from './recount.ts';
import type { Database, Tables } from './tables.ts';

/** Until a growing table is analysed its queries look dear, and compiling each takes far longer than running it. */
const NO_JIT = 'set jit = off';
/** The classes of SQLSTATE that blame the values: cardinality, data, integrity and size. */
const BAD_VALUE = /^(21|22|23|54)/;

/** Well within the time that a supervisor gives a service to become ready. */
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

  /** Nothing is read or stored before the recount is done, so no answer rests on a part of history. */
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

  /** Errs towards an outage: the driver reports every trouble with a connection as a plain `Error`. */
  async isOutage(error: unknown): Promise<boolean> {
    const state = sqlStateOf(error);
    if (state !== null && !BAD_VALUE.test(state)) return true;
    if (error instanceof AggregateError || (error instanceof Error && error.name === 'Error')) return true;
    return (await this.check()) !== null;
  }
}
