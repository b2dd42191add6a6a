import { z } from 'zod';
import { lockFolder } from './home.ts';
import { isRunning } from './process/identity.js';
import { lockHolder } from './process/lock.js';
import { EMPTY_STATE, lossesSchema, readState } from './state.ts';

/** What `agora status --json` prints. */
export const statusSchema = z.object({
  url: z.string().nullable(),
  nats_url: z.string().nullable(),
  mongodb_url: z.string().nullable(),
  processes: z.array(z.object({ name: z.string(), pid: z.int() })),
  /** The services and servers that have died and are about to be restarted. */
  down: z.array(z.string()),
  store_losses: lossesSchema,
  /** The pid of `agora up`, or null if none runs. Any `processes` are then the leftovers of a killed one. */
  supervisor_pid: z.int().nullable(),
});
export type Status = z.infer<typeof statusSchema>;

export function readStatus(home: string): Status {
  const supervisor = lockHolder(lockFolder(home));
  const state = readState(home);
  const { url, natsUrl, mongodbUrl, losses } = supervisor ? state : EMPTY_STATE;
  const processes: Status['processes'] = [];
  const down: string[] = [];
  for (const { name, identity } of state.parts) {
    if (identity && isRunning(identity)) processes.push({ name, pid: identity.pid });
    else if (supervisor) down.push(name);
  }
  return {
    url,
    nats_url: natsUrl,
    mongodb_url: mongodbUrl,
    processes,
    down,
    store_losses: losses,
    supervisor_pid: supervisor?.pid ?? null,
  };
}
