import type { Caller } from '#contracts';
import type { Bus, Logger, PublicNetwork } from '#kit';
import type { A2aConfig } from './config.ts';
import type { TaskNotifications, Wakeup } from './notifications.ts';
import type { Skills } from './skill.ts';
import type { Store } from './store/database.ts';
import type { TaskRow, Version } from './store/tables.ts';

/** The dependencies shared by all parts of one a2a-gateway replica. */
export interface Core {
  config: A2aConfig;
  bus: Bus;
  log: Logger;
  store: Store;
  notifications: TaskNotifications;
  skills: Skills;
  /** Wakes the webhook delivery loop when there may be an update to send. */
  outbox: Wakeup;
  /** Overrides for how webhook hosts are resolved and connected to. Only tests set them. */
  network: Partial<PublicNetwork>;
}

/** One request from an identified caller. */
export interface Call {
  core: Core;
  caller: Caller;
  origin: string;
  version: Version;
  /** The room member whose own endpoint (/agents/NAME/a2a) was called, if any. */
  member: string | undefined;
  /** Aborts when the client goes away or the replica stops. */
  signal: AbortSignal;
  /** Starts executing a task whose lease this replica has just taken. */
  execute(task: TaskRow): void;
}
