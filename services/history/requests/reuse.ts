/** Finds the answers that a new exam need not pay for again. */
import { type RawBuilder, sql } from 'kysely';
import {
  type Announcement,
  accept,
  type ExamAnswer,
  examAnswerSchema,
  type Result,
  ROSTER_BUCKET,
  readerVersionOf,
  refuse,
} from '#contracts';
import { Bucket, type Bus } from '#kit';
import { IS_NOT_VOID } from '../store/exams/read.ts';
import type { Database } from '../store/tables.ts';

/** A timer can fire a little before the clock that measures a call has reached its limit. */
const TIMER_SLACK_MS = 20;

interface Asker {
  config_id: string;
  timeout_ms: number;
}

/** The indexes of the positions that have a reusable answer. */
export async function findReusableAnswers(
  db: Database,
  bus: Bus,
  { positions, ...asker }: Asker & { positions: number[][] },
): Promise<number[]> {
  const keys = positions.map((moves) => moves.join(''));
  const announcements = await new Bucket(bus, ROSTER_BUCKET).values();
  const rows = await db
    .selectFrom('exam_answers')
    .select('moves')
    .distinct()
    .where(await isReusableBy(db, announcements, asker))
    .where('moves', '=', sql<string>`any(${keys}::text[])`)
    .execute();
  const found = new Set(rows.map(({ moves }) => moves));
  return keys.flatMap((key, index) => (found.has(key) ? index : []));
}

/** The latest reusable answer to a position. */
export async function readReusableAnswer(
  db: Database,
  bus: Bus,
  { moves, ...asker }: Asker & { moves: number[] },
): Promise<Result<ExamAnswer | null>> {
  const announcements = await new Bucket(bus, ROSTER_BUCKET).values();
  // The roster is empty for a moment after a restart. A reply of null would make the exam pay for the answer again.
  if (announcements.length === 0)
    return refuse(503, 'No agent-runner is running, so the version of the reply reader is unknown.');
  const row = await db
    .selectFrom('exam_answers')
    .select('answer')
    .where(await isReusableBy(db, announcements, asker))
    .where('moves', '=', moves.join(''))
    .orderBy('started_at', 'desc')
    .limit(1)
    .executeTakeFirst();
  return accept(row ? examAnswerSchema.parse(JSON.parse(row.answer)) : null);
}

async function isReusableBy(
  db: Database,
  announcements: readonly Announcement[],
  { config_id, timeout_ms }: Asker,
): Promise<RawBuilder<boolean>> {
  const readerVersion = readerVersionOf(announcements);
  const model = await lastReportedModel(db, config_id);
  const isTimelyReply = sql`
    outcome <> 'timeout' and latency_ms <= ${timeout_ms} and model is not distinct from ${model}
    and (reader_version is null or reader_version = ${readerVersion})
  `;
  // Asking again only where an agent ran out of time would raise its score with every rerun.
  // A timeout names no model, so it goes by the other answers of its exam.
  const isTimeoutAgain = sql`
    outcome = 'timeout' and latency_ms >= ${timeout_ms - TIMER_SLACK_MS}::double precision and not exists (
      select from exam_answers as other
      where other.exam_id = exam_answers.exam_id and other.config_id = ${config_id}
        and other.is_reusable and other.model is not null and other.model <> ${model}
    )
  `;
  return sql<boolean>`
    config_id = ${config_id} and is_reusable and ${IS_NOT_VOID} and ((${isTimelyReply}) or (${isTimeoutAgain}))
  `;
}

/**
 * The model that last answered for a configuration, in an exam or a match, even a void one. A provider may have pointed
 * the configured name at a newer model.
 */
async function lastReportedModel(db: Database, configId: string): Promise<string | null> {
  const { rows } = await sql<{ model: string }>`
    select model from (
      (select model, started_at from exam_answers
        where config_id = ${configId} and is_reusable and model is not null order by started_at desc limit 1)
      union all
      (select model, started_at from seats where config_id = ${configId} and is_reported order by started_at desc limit 1)
    ) as latest
    order by started_at desc limit 1
  `.execute(db);
  return rows[0]?.model ?? null;
}
