import { accept, envelope, type Result, refuse, type VoidEvent, type VoidMark } from '#contracts';
import type { EventLog } from '#kit';
import type { Database } from '../store/tables.ts';
import { applyVoid } from '../store/voids.ts';

const MAX_TRIES = 5;

/**
 * Voids or restores a match, tournament or exam, in the log and then in Postgres. After a crash between the two,
 * the consumer finishes.
 */
export async function setVoid(
  db: Database,
  log: EventLog<VoidEvent>,
  mark: VoidMark,
): Promise<Result<VoidMark>> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const last = await log.last(mark.id);
    const event = last?.event.data.voided === mark.voided ? last.event : eventAfter(last?.event, mark);
    if (event !== last?.event && !(await log.append(mark.id, event, last?.seq ?? 0))) continue;
    await applyVoid(db, event);
    return accept(mark);
  }
  return refuse(
    409,
    `Others are voiding and unvoiding the ${mark.kind} ${mark.id} at this moment. Try again.`,
  );
}

/** The next void event. Its time is always later than the previous event's, even if the replicas' clocks differ. */
function eventAfter(previous: VoidEvent | undefined, mark: VoidMark): VoidEvent {
  const time = new Date(Math.max(Date.now(), previous ? Date.parse(previous.time) + 1 : 0)).toISOString();
  const about = envelope('history', { id: `${mark.id}:void:${time}`, subject: mark.id, time });
  return { ...about, type: 'agora.void.set', data: mark };
}
