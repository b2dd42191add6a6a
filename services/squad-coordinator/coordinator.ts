import type { Bus, Logger } from '#kit';
import type { CoordinatorConfig } from './config.ts';
import type { Notifier } from './notifier.ts';
import type { Collections } from './store/collections.ts';
import type { Store } from './store/database.ts';
import type { Missions } from './store/missions.ts';

/** The dependencies that the coordinator's request handlers and background loops share. */
export interface Coordinator {
  config: CoordinatorConfig;
  bus: Bus;
  log: Logger;
  store: Store;
  /** The collections of `store`. */
  db: Collections;
  missions: Missions;
  notifier: Notifier;
  /** Aborts when the service is told to stop. */
  signal: AbortSignal;
}
