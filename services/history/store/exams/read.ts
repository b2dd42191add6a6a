import { sql } from 'kysely';
import type { ExamState } from '#contracts';
import type { TalliedExam } from '../../exams/progress.ts';
import type { NumberedPosition } from '../../exams/results.ts';
import { EMPTY_EXAM_TALLY } from '../../exams/tally.ts';
import type { Database } from '../tables.ts';

export async function readStoredExam(db: Database, id: string): Promise<ExamState | null> {
  const row = await db.selectFrom('exams').select('state').where('id', '=', id).executeTakeFirst();
  return row?.state ?? null;
}

export async function withTallies(db: Database, state: ExamState): Promise<TalliedExam> {
  const id = state.exam_id;
  const rows = await db
    .selectFrom('exam_tallies')
    .select(['agent', 'tally'])
    .where('exam_id', '=', id)
    .execute();
  const mark = await db.selectFrom('voids').select('voided').where('id', '=', id).executeTakeFirst();
  const entrants = state.entrants.map((entrant) => ({
    ...entrant,
    tally: rows.find(({ agent }) => agent === entrant.id)?.tally ?? EMPTY_EXAM_TALLY,
  }));
  return { ...state, entrants, voided: mark?.voided ?? false };
}

/** The positions that any agent has answered. Read them after the totals, so that none of those answers lacks one. */
export async function readPositions(db: Database, id: string): Promise<NumberedPosition[]> {
  const rows = await db
    .selectFrom('exam_positions')
    .select(['number', 'position'])
    .where('exam_id', '=', id)
    .execute();
  return rows.map(({ number, position }) => ({ ...position, number }));
}

/** The condition that a row's `exam_id` is not that of a void exam. */
export const IS_NOT_VOID = sql<boolean>`not exists (select from voids where voided and voids.id = exam_id)`;
