/** Exams and comparisons as the API shows them. These requests read only running totals, never the answers. */
import { groupBy } from 'es-toolkit';
import { sql } from 'kysely';
import {
  ANSWER_LOG,
  accept,
  EXAM_LOG,
  type ExamState,
  type ExamSummary,
  type ExamView,
  hasEnded,
  type Paging,
  type Result,
  ROSTER_BUCKET,
  type UsageAverages,
  unknownExam,
  waitOf,
} from '#contracts';
import { Bucket, type Bus, EventLog, LogConsumer } from '#kit';
import {
  asUnfinished,
  examSummaryOf,
  missingAnswersOf,
  type TalliedExam,
  timeLeftMsOf,
} from '../exams/progress.ts';
import { resultsOf } from '../exams/results.ts';
import { addReplies } from '../exams/tally.ts';
import { examUsageOf } from '../exams/usage.ts';
import { olderThan, printCursor } from '../store/cursor.ts';
import { IS_NOT_VOID, readPositions, readStoredExam, withTallies } from '../store/exams/read.ts';
import { firstPageOf } from '../store/page-size.ts';
import type { Database } from '../store/tables.ts';

/** The longest that a view of an ended exam waits for history to store its last answers. */
const MAX_WAIT_FOR_ANSWERS_MS = 1000;

/** An exam's latest state. The log is asked too, so that a start, a pause or a cancellation shows at once. */
export async function readExamState(db: Database, bus: Bus, id: string): Promise<ExamState | null> {
  const logged = (await new EventLog(bus, EXAM_LOG).last(id))?.event.data;
  const stored = await readStoredExam(db, id);
  return logged && logged.index >= (stored?.index ?? 0) ? logged : stored;
}

export async function readExam(db: Database, bus: Bus, id: string): Promise<Result<ExamView>> {
  const state = await readExamState(db, bus, id);
  if (!state) return unknownExam(id);
  const exam = await tallied(db, bus, state, MAX_WAIT_FOR_ANSWERS_MS);
  const announcements = await new Bucket(bus, ROSTER_BUCKET).values();
  const unfinished = hasEnded(state)
    ? []
    : state.entrants.filter(({ answered }) => answered < state.positions);
  const now = new Date().toISOString();
  return accept({
    ...examSummaryOf(exam),
    time_left_ms: timeLeftMsOf(exam),
    waiting: unfinished.flatMap((entrant) => waitOf(entrant, announcements, now) ?? []),
    results: resultsOf(exam.entrants, await readPositions(db, id)),
  });
}

/** The exam with its totals. Its answers have a log of their own, so history may store them later than its end. */
async function tallied(db: Database, bus: Bus, state: ExamState, maxWaitMs: number): Promise<TalliedExam> {
  const first = await withTallies(db, state);
  if (!hasEnded(state) || missingAnswersOf(first) === 0) return first;
  const consumer = new LogConsumer(bus, ANSWER_LOG, 'history');
  await consumer.catchUp(maxWaitMs);
  // Read the consumer's position before the totals, so that an answer which is stored in between does not look lost.
  const { firstSeq, lastSeq } = await new EventLog(bus, ANSWER_LOG).range();
  const handledSeq = Math.max(firstSeq - 1, await consumer.acknowledgedSeq());
  const exam = await withTallies(db, state);
  if (exam.status !== 'finished' || missingAnswersOf(exam) === 0) return exam;
  return asUnfinished(exam, handledSeq >= Math.min(state.answers_seq, lastSeq));
}

export async function listExams(
  db: Database,
  bus: Bus,
  { limit, cursor }: Paging,
): Promise<Result<{ exams: ExamSummary[]; next_cursor: string | null }>> {
  const older = olderThan(cursor);
  if (!older.ok) return older;
  const rows = await db
    .selectFrom('exams')
    .select('state')
    .where(older.value)
    .orderBy('started_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  const summaries: ExamSummary[] = [];
  for (const { state } of rows.slice(0, limit))
    summaries.push(examSummaryOf(await tallied(db, bus, state, 0)));
  const exams = firstPageOf(summaries);
  const last = exams.at(-1);
  return accept({ exams, next_cursor: last && rows.length > exams.length ? printCursor(last) : null });
}

/** One page of the exams and tournaments that are comparisons, newest first. */
export async function listComparisons(
  db: Database,
  { limit, cursor }: Paging,
): Promise<Result<{ ids: string[]; next_cursor: string | null }>> {
  const older = olderThan(cursor);
  if (!older.ok) return older;
  const { rows } = await sql<{ id: string; started_at: Date }>`
    select id, started_at from (select * from exams union all select * from tournaments) as runs
    where ${older.value} and is_comparison
    order by started_at desc, id desc limit ${limit + 1}
  `.execute(db);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return accept({
    ids: rows.slice(0, limit).map(({ id }) => id),
    next_cursor: last ? printCursor({ id: last.id, started_at: last.started_at.toISOString() }) : null,
  });
}

export async function readExamUsage(db: Database, configIds: string[]): Promise<UsageAverages[]> {
  const rows = await db
    .selectFrom('exam_tallies')
    .select(['config_id', 'tally'])
    .where('config_id', '=', sql<string>`any(${configIds}::text[])`)
    .where(IS_NOT_VOID)
    .execute();
  return Object.entries(groupBy(rows, ({ config_id }) => config_id)).flatMap(([config_id, own]) => {
    const replies = own.map(({ tally }) => tally.replies).reduce(addReplies);
    return replies.count > 0 ? { config_id, ...examUsageOf(replies) } : [];
  });
}
