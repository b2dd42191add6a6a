import type { MatchEvent } from '#contracts';
import type { Bus, EventLog, Logger } from '#kit';
import type { Catalog } from './catalog/catalog.ts';
import type { Drain } from './drain.ts';
import type { Slots } from './slots.ts';

export interface Runner {
  bus: Bus;
  log: Logger;
  catalog: Catalog;
  matches: EventLog<MatchEvent>;
  slots: Slots;
  /** Aborts when the runner is told to stop. */
  stopping: AbortSignal;
  /** Aborts when a stopping runner can wait no longer for its calls. */
  drained: AbortSignal;
  drain: Pick<Drain, 'awaits'>;
}
