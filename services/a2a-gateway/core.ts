import type { Caller } from '#contracts';
import type { Bus, Logger, PublicNetwork } from '#kit';
import type { A2aConfig } from './config.ts';
import type { TaskNotifications, Wakeup } from './notifications.ts';
import type { Skills } from './skill.ts';
import type { Store } from './store/database.ts';
import type { TaskRow, Version } from './store/tables.ts';

/** What the parts of one replica share. */
export interface Core {
  config: A2aConfig;
  bus: Bus;
  log: Logger;
  store: Store;
  notifications: TaskNotifications;
  skills: Skills;
  /** Rings when a webhook may have something to send. */
  outbox: Wakeup;
  /** How webhooks are resolved and reached. Empty but in tests. */
  network: Partial<PublicNetwork>;
}

/** One request, from a caller who is known. */
export interface Call {
  core: Core;
  caller: Caller;
  origin: string;
  version: Version;
  /** The member whose endpoint was called. */
  member: string | undefined;
  /** Aborts when the client goes away or the replica stops. */
  signal: AbortSignal;
  /** Runs a task whose lease this replica has just taken. */
  execute(task: TaskRow): void;
}
