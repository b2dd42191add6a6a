import { accept, type Refusal, type Result, refuse } from '#contracts';
import type { EventLog, Stored } from '#kit';

/** The most tries to append a command's events. A try fails only if another engine appended first, so only a bug gets here. */
const MAX_TRIES = 200;

interface Change<Event> {
  /** The events that must follow this one. It is called again if another engine appends first. */
  eventsAfter(last: Event): Promise<Result<Event[]>>;
  onAppended(event: Event): void;
  whenUnknown: Refusal;
}

/** Appends a change to a study's log, and returns the study's last event. */
export async function commitChange<Event>(
  log: EventLog<Event>,
  id: string,
  { eventsAfter, onAppended, whenUnknown }: Change<Event>,
): Promise<Result<Stored<Event>>> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    let last = await log.last(id);
    if (!last) return whenUnknown;
    const events = await eventsAfter(last.event);
    if (!events.ok) return events;
    for (const event of events.value) {
      const seq: number | null = await log.append(id, event, last.seq);
      last = seq === null ? null : { event, seq };
      if (!last) break;
      onAppended(event);
    }
    if (last) return accept(last);
  }
  return refuse(503, `The game-engine service is too busy with ${id}. Try again.`);
}
