/** Every event of a tournament or an exam carries its whole state, so only the latest state is stored, with a manifest from the first. */
import type { z } from 'zod';
import { type ExamState, isSettled, type TournamentState } from '#contracts';
import type { Stored } from '#kit';
import { recordManifest } from './manifests.ts';
import type { Database } from './tables.ts';

export type StateTable = 'tournaments' | 'exams';

export async function recordLatestStates<State extends TournamentState | ExamState>(
  db: Database,
  table: StateTable,
  schema: z.ZodType<State>,
  batch: Stored<{ subject: string; data: State }>[],
): Promise<void> {
  for (const { event } of batch) if (event.data.index === 0) await recordManifest(db, event.data);
  const inOrder = batch.toSorted((a, b) => a.event.data.index - b.event.data.index);
  const latest = new Map(inOrder.map((delivery) => [delivery.event.subject, delivery]));
  for (const [id, { event, seq }] of latest) {
    const state = schema.parse(event.data);
    const row = {
      last_index: state.index,
      last_seq: seq,
      settled: isSettled(state),
      state: JSON.stringify(state),
    };
    await db
      .insertInto(table)
      .values({ id, started_at: state.started_at, is_comparison: state.comparison !== undefined, ...row })
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet(row).where(`${table}.last_index`, '<', state.index),
      )
      .execute();
  }
}
