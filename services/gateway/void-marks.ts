import { VOID_LOG } from '#contracts';
import { type Bus, EventLog } from '#kit';

/** From the log, so that watching needs no Postgres. */
export async function isVoided(bus: Bus, id: string | null): Promise<boolean> {
  if (id === null) return false;
  return (await new EventLog(bus, VOID_LOG).last(id))?.event.data.voided ?? false;
}
