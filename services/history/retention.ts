import { MATCH_LOG, RESULT_LOG, UNUSED_CALL_LOG } from '#contracts';
import { type Bus, EventLog, LogConsumer, type Logger, messageOf, pause } from '#kit';
import type { Store } from './database.ts';
import type { Database } from './tables.ts';

const FIRST_PURGE_AFTER_MS = 60_000;
const PURGE_EVERY_MS = 3_600_000;
const DAY_MS = 24 * 3_600_000;

export async function keepPurging(
  { bus, store, log }: { bus: Bus; store: Store; log: Logger },
  retentionDays: number,
  signal: AbortSignal,
): Promise<void> {
  await pause(FIRST_PURGE_AFTER_MS, signal);
  while (!signal.aborted) {
    try {
      const purged = await purgeLogs(bus, await store.open(), new Date(Date.now() - retentionDays * DAY_MS));
      if (purged > 0) log.info({ purged }, 'Purged old events from the logs');
    } catch (error) {
      log.warn(`Could not purge the logs: ${messageOf(error)}`);
    }
    await pause(PURGE_EVERY_MS, signal);
  }
}

/** Deletes the start of each log that is older than the cutoff, stored, graded, and before every unfinished match. */
export async function purgeLogs(bus: Bus, db: Database, cutoff: Date): Promise<number> {
  // In this order: a match that starts between the two reads lies behind what was stored at the first.
  const storedSeq = await new LogConsumer(bus, MATCH_LOG, 'history').acknowledgedSeq();
  const unfinishedSeq = await firstSeqOfUnfinishedMatches(db);
  const storedCallsSeq = await new LogConsumer(bus, UNUSED_CALL_LOG, 'history').acknowledgedSeq();
  const gradedSeq = await new LogConsumer(bus, RESULT_LOG, 'analyst').acknowledgedSeq();
  const storedGradesSeq = await new LogConsumer(bus, RESULT_LOG, 'history').acknowledgedSeq();
  const counts = await Promise.all([
    new EventLog(bus, MATCH_LOG).purgeBefore(cutoff, Math.min(storedSeq + 1, unfinishedSeq)),
    new EventLog(bus, UNUSED_CALL_LOG).purgeBefore(cutoff, storedCallsSeq + 1),
    new EventLog(bus, RESULT_LOG).purgeBefore(cutoff, Math.min(gradedSeq, storedGradesSeq) + 1),
  ]);
  return counts.reduce((sum, count) => sum + count);
}

async function firstSeqOfUnfinishedMatches(db: Database): Promise<number> {
  const { seq } = await db
    .selectFrom('matches')
    .innerJoin('match_events', 'match_events.match_id', 'matches.id')
    .select(({ fn }) => fn.min<string | null>('seq').as('seq'))
    .where('status', '=', 'playing')
    .executeTakeFirstOrThrow();
  return seq === null ? Number.POSITIVE_INFINITY : Number(seq);
}
