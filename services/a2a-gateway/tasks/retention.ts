import { sql } from 'kysely';
import { messageOf, pause } from '#kit';
import type { Core } from '../core.ts';
import type { Database } from '../store/tables.ts';
import { trimPrivateIds } from './private-ids.ts';

const PURGE_EVERY_MS = 600_000;
const DAY_MS = 24 * 3_600_000;
const MAX_FINISHED_TASKS_PER_CALLER = 10_000;
const BATCH_TASKS = 1000;

export async function keepPurging({ config, store, log }: Core, signal: AbortSignal): Promise<void> {
  for (await pause(PURGE_EVERY_MS, signal); !signal.aborted; await pause(PURGE_EVERY_MS, signal)) {
    try {
      const cutoff = new Date(Date.now() - config.AGORA_RETENTION_DAYS * DAY_MS);
      while (!signal.aborted && (await purgeTasks(await store.open(), cutoff)) === BATCH_TASKS);
      await trimPrivateIds(await store.open());
    } catch (error) {
      log.warn(`Could not purge old tasks: ${messageOf(error)}`);
    }
  }
}

/** Deletes a batch of finished tasks that ended before the cutoff or exceed their caller's `keptPerCaller`. */
export async function purgeTasks(
  db: Database,
  cutoff: Date,
  keptPerCaller = MAX_FINISHED_TASKS_PER_CALLER,
): Promise<number> {
  const { numAffectedRows } = await sql`
    delete from tasks where id in (
      select id from (
        select id, status_at, row_number() over (partition by caller_id order by status_at desc) as age
        from tasks where lease_until is null
      ) finished where status_at < ${cutoff} or age > ${keptPerCaller} limit ${BATCH_TASKS}
    )`.execute(db);
  return Number(numAffectedRows);
}
