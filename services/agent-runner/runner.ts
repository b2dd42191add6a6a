import type { Bus, Logger } from '#kit';
import type { Catalog } from './catalog/catalog.ts';
import type { Drain } from './drain.ts';
import type { Slots } from './slots.ts';

/** The state of one runner, which its code for match moves and its code for squad turns share. */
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
