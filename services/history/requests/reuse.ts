/** Finds the answers that a new exam need not pay for again. */
import { type RawBuilder, sql } from 'kysely';
import { type ExamAnswer, examAnswerSchema, ROSTER_BUCKET, readerVersionOf } from '#contracts';
import { Bucket, type Bus } from '#kit';
import { IS_NOT_VOID } from '../store/exams/read.ts';
import type { Database } from '../store/tables.ts';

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
  const rows = await db
    .selectFrom('exam_answers')
    .select('moves')
    .distinct()
    .where(await isReusableBy(db, bus, asker))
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
): Promise<ExamAnswer | null> {
  const row = await db
    .selectFrom('exam_answers')
    .select('answer')
    .where(await isReusableBy(db, bus, asker))
    .where('moves', '=', moves.join(''))
    .orderBy('started_at', 'desc')
    .limit(1)
    .executeTakeFirst();
  return row ? examAnswerSchema.parse(JSON.parse(row.answer)) : null;
}

async function isReusableBy(
  db: Database,
  bus: Bus,
  { config_id, timeout_ms }: Asker,
): Promise<RawBuilder<boolean>> {
  const readerVersion = readerVersionOf(await new Bucket(bus, ROSTER_BUCKET).values());
  return sql<boolean>`
    config_id = ${config_id} and is_own_reply and latency_ms <= ${timeout_ms} and ${IS_NOT_VOID}
    and (reader_version is null or reader_version = ${readerVersion})
    and model is not distinct from ${await lastReportedModel(db, config_id)}
  `;
}

/** The model that last answered for a configuration, in an exam or a match. A provider may have moved its alias. */
async function lastReportedModel(db: Database, configId: string): Promise<string | null> {
  const { rows } = await sql<{ model: string }>`
    select model from (
      (select model, started_at from exam_answers
        where config_id = ${configId} and is_own_reply and model is not null order by started_at desc limit 1)
      union all
      (select model, started_at from seats where config_id = ${configId} and is_reported order by started_at desc limit 1)
    ) as latest
    order by started_at desc limit 1
  `.execute(db);
  return rows[0]?.model ?? null;
}
