import {
  ANSWER_LOG,
  accept,
  EXAM_LOG,
  EXPORT_MATCHES,
  FIND_REUSABLE_ANSWERS,
  type HistoryQuery,
  LIST_COMPARISONS,
  LIST_EXAM_ANSWERS,
  LIST_EXAMS,
  LIST_MATCHES,
  LIST_TOURNAMENTS,
  LONG_TEXT_LOG,
  MATCH_LOG,
  READ_EVENTS,
  READ_EXAM,
  READ_EXAM_USAGE,
  READ_GRADING,
  READ_LEADERBOARD,
  READ_MANIFEST,
  READ_PROFILE,
  READ_REUSABLE_ANSWER,
  READ_STORED_MATCH,
  READ_TEXT_CHUNK,
  READ_TOURNAMENT,
  READ_UNUSED_CALLS,
  READ_USAGE_AVERAGES,
  READ_VOID_RESULTS,
  RESULT_LOG,
  type RequestSpec,
  type Result,
  refuse,
  SET_VOID,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
  VOID_LOG,
} from '#contracts';
import { type App, aborted, type Delivery, EventLog, LogConsumer, type Service } from '#kit';
import { type HistoryConfig, historyConfigSchema } from './config.ts';
import { createChecks } from './recovery/checks.ts';
import { listExamAnswers } from './requests/exam-answers.ts';
import { listComparisons, listExams, readExam, readExamUsage } from './requests/exams.ts';
import { exportMatches } from './requests/export-matches.ts';
import { checkFilters } from './requests/filters.ts';
import { listMatches, readStoredMatch } from './requests/list-matches.ts';
import { readLeaderboard, readProfile, readUsageAverages } from './requests/ratings.ts';
import { readEvents, readTextChunk, readUnusedCalls } from './requests/read-events.ts';
import { findReusableAnswers, readReusableAnswer } from './requests/reuse.ts';
import { setVoid } from './requests/set-void.ts';
import { keepAddingLevels } from './store/add-levels.ts';
import { Store } from './store/database.ts';
import { recordAnswers, recordExams } from './store/exams/record.ts';
import { readGrading, recordGradings } from './store/gradings.ts';
import { recordTextChunks } from './store/long-texts.ts';
import { readManifest } from './store/manifests.ts';
import { recordEvents, recordUnusedCalls } from './store/record-events.ts';
import { keepPurging } from './store/retention.ts';
import type { Database } from './store/tables.ts';
import { listTournaments, readTournament, recordTournaments } from './store/tournaments.ts';
import { readVoidResults, recordVoids, restoreVoidLog } from './store/voids.ts';
import { traceStoring } from './telemetry.ts';

/** The longest that a request waits for history to store the events that were already in the log when it came. */
const MAX_CATCH_UP_MS = 1000;

/**
 * How often match events are written to Postgres, as one batch. A transaction for each move would be slow, and its
 * fsync would delay NATS's.
 */
const WRITE_EVERY_MS = 50;

/** The most chunks of long replies to store in one batch. Few, because each can be nearly a megabyte. */
const MAX_CHUNKS_AT_ONCE = 8;

const COMPARING = refuse(503, 'The history service is comparing Postgres with NATS. Try again shortly.');

export const history: Service<HistoryConfig> = {
  name: 'history',
  configSchema: historyConfigSchema,
  async assemble({ config, bus, log, signal, run, serve }): Promise<App> {
    const store = new Store(config.DATABASE_URL, log);
    const results = new EventLog(bus, RESULT_LOG);
    const matches = new LogConsumer(bus, MATCH_LOG, 'history');
    const unusedCalls = new LogConsumer(bus, UNUSED_CALL_LOG, 'history');
    const gradings = new LogConsumer(bus, RESULT_LOG, 'history');
    const tournaments = new LogConsumer(bus, TOURNAMENT_LOG, 'history');
    const exams = new LogConsumer(bus, EXAM_LOG, 'history');
    const answers = new LogConsumer(bus, ANSWER_LOG, 'history');
    const voids = new LogConsumer(bus, VOID_LOG, 'history');
    const voidLog = new EventLog(bus, VOID_LOG);
    const { recovery, check } = createChecks(bus, store);

    function record<Event>(
      consumer: LogConsumer<Event>,
      write: (db: Database, batch: Delivery<Event>[]) => Promise<void>,
      maxBatch?: number,
    ): void {
      const options = {
        everyMs: WRITE_EVERY_MS,
        isOutage: (error: unknown) => store.isOutage(error),
        waitUntil: (linked: AbortSignal) => recovery.passed(linked),
      };
      const handle = async (batch: Delivery<Event>[]): Promise<void> => {
        await traceStoring(bus, batch, async () => write(await store.open(), batch));
        for (const delivery of batch) delivery.ack();
      };
      run(consumer.run(signal, handle, maxBatch, options));
    }

    record(matches, (db, batch) => recordEvents(db, results, batch, log));
    record(unusedCalls, recordUnusedCalls);
    record(new LogConsumer(bus, LONG_TEXT_LOG, 'history'), recordTextChunks, MAX_CHUNKS_AT_ONCE);
    record(gradings, recordGradings);
    record(tournaments, recordTournaments);
    record(exams, recordExams);
    record(answers, recordAnswers);
    record(voids, recordVoids, 1);
    run(
      bus.keep('Restoring void marks', signal, async (_, linked) => {
        await restoreVoidLog(await store.open(), voidLog);
        await aborted(linked);
      }),
    );
    run(keepPurging({ bus, store, recovery, log }, config.AGORA_RETENTION_DAYS, signal));
    run(keepAddingLevels({ bus, store, recovery, log }, signal));

    /**
     * Serves a request. It first lets the consumers that `waitsFor` names catch up, so that a client finds what it
     * has just seen happen.
     */
    function answer<Input, Output>(
      spec: RequestSpec<Input, Output>,
      read: (db: Database, input: Input) => Promise<Result<Output>>,
      waitsFor: (input: Input) => Pick<LogConsumer<unknown>, 'catchUp'>[] = () => [],
    ): void {
      serve(spec, (input) =>
        store.answer(async (db) => {
          if (!(await recovery.mayAnswer())) return COMPARING;
          await Promise.all(waitsFor(input).map((consumer) => consumer.catchUp(MAX_CATCH_UP_MS)));
          return read(db, input);
        }),
      );
    }

    function filtered<Input extends Pick<HistoryQuery, 'agent' | 'tournament' | 'cursor'>, Output>(
      read: (db: Database, input: Input) => Promise<Result<Output>>,
    ): typeof read {
      return async (db, input) => (await checkFilters(db, bus, input)) ?? read(db, input);
    }

    answer(LIST_MATCHES, filtered(listMatches), ({ cursor }) => (cursor ? [] : [matches]));
    answer(EXPORT_MATCHES, filtered(exportMatches), ({ cursor }) => (cursor ? [] : [matches, gradings]));
    answer(READ_STORED_MATCH, (db, { match_id }) => readStoredMatch(db, match_id));
    answer(READ_VOID_RESULTS, async (db, { tournament_id }) =>
      accept(await readVoidResults(db, [tournament_id])),
    );
    answer(SET_VOID, (db, mark) => setVoid(db, voidLog, mark));
    answer(READ_EVENTS, readEvents);
    answer(READ_UNUSED_CALLS, readUnusedCalls);
    answer(READ_TEXT_CHUNK, readTextChunk);
    answer(READ_GRADING, (db, { match_id }) => readGrading(db, results, match_id));
    answer(LIST_TOURNAMENTS, listTournaments, ({ cursor }) => (cursor ? [] : [tournaments]));
    answer(READ_TOURNAMENT, async (db, { tournament_id }) => accept(await readTournament(db, tournament_id)));
    answer(
      READ_MANIFEST,
      async (db, { id }) => accept(await readManifest(db, id)),
      () => [matches, tournaments, exams],
    );
    answer(READ_LEADERBOARD, filtered(readLeaderboard), () => [matches, gradings, tournaments]);
    answer(READ_PROFILE, readProfile, () => [matches, gradings]);
    answer(
      READ_USAGE_AVERAGES,
      async (db, ids) => accept(await readUsageAverages(db, ids)),
      () => [matches],
    );
    answer(READ_EXAM, (db, { exam_id }) => readExam(db, bus, exam_id));
    answer(
      LIST_EXAMS,
      (db, paging) => listExams(db, bus, paging),
      ({ cursor }) => (cursor ? [] : [exams, answers]),
    );
    answer(
      LIST_EXAM_ANSWERS,
      (db, query) => listExamAnswers(db, bus, query),
      ({ cursor }) => (cursor ? [] : [answers]),
    );
    answer(LIST_COMPARISONS, listComparisons, ({ cursor }) => (cursor ? [] : [exams, tournaments]));
    answer(
      READ_EXAM_USAGE,
      async (db, ids) => accept(await readExamUsage(db, ids)),
      () => [answers],
    );
    answer(
      FIND_REUSABLE_ANSWERS,
      async (db, wanted) => accept(await findReusableAnswers(db, bus, wanted)),
      () => [answers, matches],
    );
    answer(READ_REUSABLE_ANSWER, (db, wanted) => readReusableAnswer(db, bus, wanted));
    return { check: async () => (store.isInLongRecount ? null : check()), close: () => store.close() };
  },
};
