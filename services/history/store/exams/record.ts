/** Stores exams and their answers. Every write allows for events that come twice, or out of order with two replicas. */
import { groupBy, uniqBy } from 'es-toolkit';
import { sql } from 'kysely';
import {
  type AnswerEvent,
  type ExamAnswer,
  type ExamEvent,
  examAnswerSchema,
  examStateSchema,
} from '#contracts';
import type { Stored } from '#kit';
import { EMPTY_EXAM_TALLY, withAnswerEvent } from '../../exams/tally.ts';
import { modelNameOf } from '../../ratings/players.ts';
import { recordLatestStates } from '../latest-states.ts';
import type { Database } from '../tables.ts';

type CallEvent = Exclude<AnswerEvent, { type: 'agora.answer.withdrawn' }>;
type ScoredEvent = Extract<AnswerEvent, { type: 'agora.answer.scored' }>;

export function recordExams(db: Database, batch: Stored<ExamEvent>[]): Promise<void> {
  return recordLatestStates(db, 'exams', examStateSchema, batch);
}

export async function recordAnswers(db: Database, batch: Stored<AnswerEvent>[]): Promise<void> {
  const calls = batch.flatMap(({ event }) => (event.type === 'agora.answer.withdrawn' ? [] : event));
  for (const [examId, events] of Object.entries(groupBy(calls, ({ data }) => data.exam_id))) {
    await db.transaction().execute(async (locked) => {
      // Replicas take turns with each exam, because its totals are read, changed and written back.
      await sql`select pg_advisory_xact_lock(hashtextextended(${examId}, 0))`.execute(locked);
      const scored = events.filter((event) => event.type === 'agora.answer.scored');
      const unscored = events.filter((event) => event.type !== 'agora.answer.scored');
      const added = [...(await insertAnswers(locked, scored)), ...(await insertUnscored(locked, unscored))];
      await addToTallies(locked, examId, added);
    });
  }
}

/** Returns the events that were new. */
async function insertAnswers(db: Database, events: ScoredEvent[]): Promise<CallEvent[]> {
  if (events.length === 0) return [];
  const keyOf = ({ number, agent }: Pick<ExamAnswer, 'number' | 'agent'>): string => `${number} ${agent}`;
  const unique = uniqBy(events, ({ data }) => keyOf(data));
  await db
    .insertInto('exam_positions')
    .values(
      unique.map(({ data: { exam_id, number, position } }) => ({
        exam_id,
        number,
        position: JSON.stringify(position),
      })),
    )
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const inserted = await db
    .insertInto('exam_answers')
    .values(
      unique.map(({ data }) => ({
        exam_id: data.exam_id,
        number: data.number,
        agent: data.agent,
        config_id: data.config_id,
        moves: data.position.moves.join(''),
        level: data.position.level,
        theme: data.position.theme,
        outcome: data.outcome,
        // A built-in bot has no prompt. Its answer is free and depends on the seed, so it is never reused.
        is_reusable: data.reused_from === null && data.outcome !== 'crashed' && data.attempt.prompt !== null,
        model: modelNameOf(data.attempt.model),
        reader_version: isBareColumn(data) ? null : (data.attempt.reader_version ?? 0),
        latency_ms: data.attempt.latency_ms,
        started_at: data.attempt.started_at,
        answer: JSON.stringify(examAnswerSchema.parse(data)),
      })),
    )
    .onConflict((conflict) => conflict.doNothing())
    .returning(['number', 'agent'])
    .execute();
  const keys = new Set(inserted.map(keyOf));
  return unique.filter(({ data }) => keys.has(keyOf(data)));
}

/** Whether the reply is nothing but its column's digit, which every version of the reply reader reads alike. */
function isBareColumn({ attempt, column }: ExamAnswer): boolean {
  return column !== null && !attempt.abridged?.includes('reply') && attempt.reply.trim() === String(column);
}

/** Returns the events that were new. */
async function insertUnscored(db: Database, events: CallEvent[]): Promise<CallEvent[]> {
  if (events.length === 0) return [];
  const unique = uniqBy(events, ({ data }) => data.attempt.id);
  const inserted = await db
    .insertInto('exam_unscored_calls')
    .values(
      unique.map((event) => ({
        attempt_id: event.data.attempt.id,
        exam_id: event.data.exam_id,
        event: JSON.stringify(event),
      })),
    )
    .onConflict((conflict) => conflict.doNothing())
    .returning('attempt_id')
    .execute();
  const ids = new Set(inserted.map(({ attempt_id }) => attempt_id));
  return unique.filter(({ data }) => ids.has(data.attempt.id));
}

async function addToTallies(db: Database, exam_id: string, events: CallEvent[]): Promise<void> {
  if (events.length === 0) return;
  const stored = await db
    .selectFrom('exam_tallies')
    .select(['agent', 'config_id', 'tally'])
    .where('exam_id', '=', exam_id)
    .execute();
  const rows = uniqBy(events, ({ data }) => data.agent).map(({ data: { agent, attempt } }) => {
    const before = stored.find((row) => row.agent === agent);
    const own = events.filter(({ data }) => data.agent === agent);
    const tally = own.reduce(withAnswerEvent, before?.tally ?? EMPTY_EXAM_TALLY);
    // Only a scored answer is sure to have the exam's configuration. A call fails if a bot's files have been edited.
    const { config_id } =
      own.find((event) => event.type === 'agora.answer.scored')?.data ?? before ?? attempt;
    return { exam_id, agent, config_id, tally: JSON.stringify(tally) };
  });
  await db
    .insertInto('exam_tallies')
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(['exam_id', 'agent'])
        .doUpdateSet({ config_id: sql`excluded.config_id`, tally: sql`excluded.tally` }),
    )
    .execute();
}
