import type { Bus, Logger } from '#kit';
import type { Catalog } from './catalog/catalog.ts';
import type { Drain } from './drain.ts';
import type { Slots } from './slots.ts';

/** What the code for moves and for squads shares within one runner. */
export interface Runner {
  bus: Bus;
  log: Logger;
  catalog: Catalog;
  slots: Slots;
  /** Aborts when the runner is told to stop. */
  stopping: AbortSignal;
  /** Aborts when a stopping runner can wait no longer for its calls. */
  drained: AbortSignal;
  drain: Pick<Drain, 'awaits'>;
}
