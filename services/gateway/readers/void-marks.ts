import { READ_VOID_RESULTS, VOID_LOG, type VoidResult } from '#contracts';
import { ask, type Bus, EventLog } from '#kit';

/** Whether a match or tournament is void. Reads the log, so that watching needs no Postgres. */
export async function isVoided(bus: Bus, id: string | null): Promise<boolean> {
  if (id === null) return false;
  return (await new EventLog(bus, VOID_LOG).last(id))?.event.data.voided ?? false;
}

/** A tournament's void results. Skips history if nothing was ever voided, and returns none if history is down. */
export async function voidResultsOf(bus: Bus, tournament_id: string): Promise<VoidResult[]> {
  if ((await new EventLog(bus, VOID_LOG).range()).lastSeq === 0) return [];
  const results = await ask(bus, READ_VOID_RESULTS, { tournament_id });
  return results.ok ? results.value : [];
}
