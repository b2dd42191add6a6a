import { sql } from 'kysely';
import {
  ANSWER_LOG,
  EXAM_LOG,
  LONG_TEXT_LOG,
  MATCH_LOG,
  type MatchEvent,
  RESULT_LOG,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
} from '#contracts';
import { type Bus, EventLog, LogConsumer, type Logger, messageOf, pause, type Recovery } from '#kit';
import type { Store } from './database.ts';
import type { Database } from './tables.ts';

const FIRST_PURGE_AFTER_MS = 60_000;
const PURGE_EVERY_MS = 3_600_000;
const DAY_MS = 24 * 3_600_000;

export async function keepPurging(
  { bus, store, recovery, log }: { bus: Bus; store: Store; recovery: Recovery; log: Logger },
  retentionDays: number,
  signal: AbortSignal,
): Promise<void> {
  await pause(FIRST_PURGE_AFTER_MS, signal);
  while (!signal.aborted) {
    try {
      // Wait for recovery, since before it Postgres may lack events that history has acknowledged.
      await recovery.passed(signal);
      if (signal.aborted) return;
      const purged = await purgeLogs(bus, await store.open(), new Date(Date.now() - retentionDays * DAY_MS));
      if (purged > 0) log.info({ purged }, 'Purged old events from the logs');
    } catch (error) {
      log.warn(`Could not purge the logs: ${messageOf(error)}`);
    }
    await pause(PURGE_EVERY_MS, signal);
  }
}

/** Deletes each log's oldest events, up to the first that is newer than the cutoff, unstored, ungraded or still needed. */
export async function purgeLogs(bus: Bus, db: Database, cutoff: Date): Promise<number> {
  // Read the consumers' positions before the tables, so that a match which starts in between is past those positions.
  const storedSeq = await new LogConsumer(bus, MATCH_LOG, 'history').acknowledgedSeq();
  const storedTournamentsSeq = await new LogConsumer(bus, TOURNAMENT_LOG, 'history').acknowledgedSeq();
  const storedCallsSeq = await new LogConsumer(bus, UNUSED_CALL_LOG, 'history').acknowledgedSeq();
  const storedTextsSeq = await new LogConsumer(bus, LONG_TEXT_LOG, 'history').acknowledgedSeq();
  const gradedSeq = await new LogConsumer(bus, RESULT_LOG, 'analyst').acknowledgedSeq();
  const storedGradesSeq = await new LogConsumer(bus, RESULT_LOG, 'history').acknowledgedSeq();

  const unsettled = await db
    .selectFrom('tournaments')
    .select(['last_seq', 'state'])
    .where('settled', '=', false)
    .execute();
  const unscored = unsettled.flatMap(({ state }) => state.running.map(({ match_id }) => match_id));
  const neededSeq = await firstSeqOfNeededMatches(db, new EventLog(bus, MATCH_LOG), unscored);
  const unsettledSeqs = unsettled.map(({ last_seq }) => Number(last_seq));

  // A tournament's event that is not stored yet may list any match that began after it.
  const tournaments = new EventLog(bus, TOURNAMENT_LOG);
  const unstored = await tournaments.next('*', storedTournamentsSeq);
  const matchCutoff = unstored ? new Date(Math.min(+cutoff, Date.parse(unstored.event.time))) : cutoff;

  const counts = await Promise.all([
    new EventLog(bus, MATCH_LOG).purgeBefore(matchCutoff, Math.min(storedSeq + 1, neededSeq)),
    new EventLog(bus, UNUSED_CALL_LOG).purgeBefore(cutoff, storedCallsSeq + 1),
    new EventLog(bus, LONG_TEXT_LOG).purgeBefore(cutoff, storedTextsSeq + 1),
    new EventLog(bus, RESULT_LOG).purgeBefore(cutoff, Math.min(gradedSeq, storedGradesSeq) + 1),
    tournaments.purgeBefore(cutoff, Math.min(storedTournamentsSeq + 1, ...unsettledSeqs)),
    purgeExamLogs(bus, db, cutoff),
  ]);
  return counts.reduce((sum, count) => sum + count);
}

/** Spares the latest event of each unsettled exam and all of its answers, which keep a question from being asked twice. */
async function purgeExamLogs(bus: Bus, db: Database, cutoff: Date): Promise<number> {
  const [exams, answers] = [new EventLog(bus, EXAM_LOG), new EventLog(bus, ANSWER_LOG)];
  const storedSeq = await new LogConsumer(bus, EXAM_LOG, 'history').acknowledgedSeq();
  const storedAnswersSeq = await new LogConsumer(bus, ANSWER_LOG, 'history').acknowledgedSeq();
  const unsettled = await db
    .selectFrom('exams')
    .select(['id', 'last_seq'])
    .where('settled', '=', false)
    .execute();
  const firstAnswers = await Promise.all(unsettled.map(({ id }) => answers.next(`${id}.*`, 0)));
  const neededSeq = Math.min(storedAnswersSeq + 1, ...firstAnswers.flatMap((first) => first?.seq ?? []));

  // An event that is not stored yet may begin an exam, whose answers all come after it.
  const unstored = await exams.next('*', storedSeq);
  const answerCutoff = unstored ? new Date(Math.min(+cutoff, Date.parse(unstored.event.time))) : cutoff;
  const lastSeqs = unsettled.map(({ last_seq }) => Number(last_seq));
  return (
    (await answers.purgeBefore(answerCutoff, neededSeq)) +
    (await exams.purgeBefore(cutoff, Math.min(storedSeq + 1, ...lastSeqs)))
  );
}

/** The first event that the game-engine still needs: of an unfinished match, or one that a tournament has yet to score. */
async function firstSeqOfNeededMatches(
  db: Database,
  log: EventLog<MatchEvent>,
  unscored: string[],
): Promise<number> {
  const oldestFirst = await db
    .selectFrom('matches')
    .innerJoin('match_events', 'match_events.match_id', 'matches.id')
    .select(({ fn }) => ['id', fn.min<string>('seq').as('seq')])
    .where(sql<boolean>`status = 'playing' or id = any(${unscored}::uuid[])`)
    .groupBy('id')
    .orderBy('seq')
    .execute();
  for (const { id, seq } of oldestFirst) {
    // A match whose end event became a dead letter looks unfinished in Postgres, so ask the log.
    const isUnfinished = log.last(id).then(
      (last) => last?.event.data.status === 'playing',
      () => true,
    );
    if ((await isUnfinished) || unscored.includes(id)) return Number(seq);
  }
  return Number.POSITIVE_INFINITY;
}
