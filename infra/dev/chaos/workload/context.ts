import type { Bus } from '#kit';
import type { Journal } from '../journal.ts';
import type { Random } from '../random.ts';
import type { Gateways } from './gateways.ts';

/** What a client of the stack works with. */
export interface ClientContext {
  gateways: Gateways;
  /** A direct connection to NATS, for what no public route can do. */
  bus: Bus;
  journal: Journal;
  random: Random;
  /** Aborts after the last fault. Clients then start no new work, and skip their deliberate delays. */
  faultsOver: AbortSignal;
  /** Aborts when the run is given up. */
  signal: AbortSignal;
}
