import { z } from 'zod';
import {
  accept,
  LIST_MATCHES,
  LIST_TOURNAMENTS,
  MATCH_LOG,
  READ_EVENTS,
  READ_GRADING,
  READ_TOURNAMENT,
  READ_UNUSED_CALLS,
  RESULT_LOG,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
} from '#contracts';
import {
  type App,
  EventLog,
  LogConsumer,
  respond,
  type Service,
  serviceConfigSchema,
  wholeNumber,
} from '#kit';
import { Store } from './database.ts';
import { readGrading, recordGradings } from './gradings.ts';
import { listMatches } from './list-matches.ts';
import { readEvents, readUnusedCalls } from './read-events.ts';
import { recordEvents, recordUnusedCalls } from './record-events.ts';
import { keepPurging } from './retention.ts';
import { listTournaments, readTournament, recordTournaments } from './tournaments.ts';

/** How long a list waits for the events that were in the log when it was asked for. */
const MAX_CATCH_UP_MS = 1000;

const DATABASE_URL_RULE =
  'must look like postgres://user:password@host:5432/database (`agora up` sets it for you)';

const configSchema = serviceConfigSchema.extend({
  DATABASE_URL: z.string(DATABASE_URL_RULE).regex(/^postgres(ql)?:\/\//, DATABASE_URL_RULE),
  // At least two, because an Idempotency-Key lives for a day and must expire before its match leaves the log.
  AGORA_RETENTION_DAYS: wholeNumber(2, 36_500).default(7),
});

export const history: Service<z.infer<typeof configSchema>> = {
  name: 'history',
  configSchema,
  async assemble({ config, bus, log, signal, run }): Promise<App> {
    const store = new Store(config.DATABASE_URL, log);
    const results = new EventLog(bus, RESULT_LOG);
    const matches = new LogConsumer(bus, MATCH_LOG, 'history');
    const unusedCalls = new LogConsumer(bus, UNUSED_CALL_LOG, 'history');
    const tournaments = new LogConsumer(bus, TOURNAMENT_LOG, 'history');

    run(tournaments.run(signal, async (batch) => recordTournaments(await store.open(), batch)));
    run(matches.run(signal, async (batch) => recordEvents(await store.open(), results, batch, log)));
    run(unusedCalls.run(signal, async (batch) => recordUnusedCalls(await store.open(), batch)));
    run(
      new LogConsumer(bus, RESULT_LOG, 'history').run(signal, async (batch) =>
        recordGradings(await store.open(), batch),
      ),
    );
    run(keepPurging({ bus, store, log }, config.AGORA_RETENTION_DAYS, signal));
    run(
      respond(bus, LIST_MATCHES, signal, (query) =>
        store.answer(async (db) => {
          // A client that has just started a match, or seen it end, expects to find it so.
          if (!query.cursor) await matches.catchUp(MAX_CATCH_UP_MS);
          return listMatches(db, query);
        }),
      ),
    );
    run(respond(bus, READ_EVENTS, signal, (page) => store.answer((db) => readEvents(db, page))));
    run(respond(bus, READ_UNUSED_CALLS, signal, (page) => store.answer((db) => readUnusedCalls(db, page))));
    run(
      respond(bus, READ_GRADING, signal, ({ match_id }) =>
        store.answer((db) => readGrading(db, results, match_id)),
      ),
    );
    run(
      respond(bus, LIST_TOURNAMENTS, signal, (paging) =>
        store.answer(async (db) => {
          if (!paging.cursor) await tournaments.catchUp(MAX_CATCH_UP_MS);
          return listTournaments(db, paging);
        }),
      ),
    );
    run(
      respond(bus, READ_TOURNAMENT, signal, ({ tournament_id }) =>
        store.answer(async (db) => accept(await readTournament(db, tournament_id))),
      ),
    );
    return { check: () => store.check(), close: () => store.close() };
  },
};
