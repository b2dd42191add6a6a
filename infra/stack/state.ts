/** The state file. `agora up` writes it for the other commands, and so that the next run can clean up after a kill. */
import { rmSync } from 'node:fs';
import { z } from 'zod';
import { parseJson } from '#contracts';
import { readIfPresent, writeJsonFile } from './files.ts';
import { lockFolder, stateFile } from './home.ts';
import { lockHolder } from './process/lock.js';
import { STOP_STAGES } from './process/program.ts';
import { readSettings } from './settings.ts';

/** The losses of stored data that services have reported since this `agora up` began. */
export const lossesSchema = z.array(z.object({ store: z.string(), message: z.string() }));

const stateSchema = z.object({
  url: z.string().nullable(),
  natsUrl: z.string().nullable(),
  mongodbUrl: z.string().nullable(),
  losses: lossesSchema.default([]),
  parts: z.array(
    z.object({
      name: z.string(),
      label: z.string(),
      /** The program's latest process, which may have died since. */
      identity: z.object({ pid: z.int().positive(), started: z.string() }).nullable(),
      stop: z.object({
        stage: z.enum(STOP_STAGES),
        signal: z.enum(['SIGTERM', 'SIGINT']),
        graceMs: z.number(),
      }),
      /** The model calls that the program must finish before it stops. */
      waitingFor: z.array(z.string()).optional(),
    }),
  ),
});
export type State = z.infer<typeof stateSchema>;

export const EMPTY_STATE: State = { url: null, natsUrl: null, mongodbUrl: null, losses: [], parts: [] };

/** Reads the state file. A missing or damaged one is read as empty, so that it cannot block a start. */
export function readState(home: string): State {
  return parseJson(readIfPresent(stateFile(home)) ?? '', stateSchema) ?? EMPTY_STATE;
}

export function writeState(home: string, state: State): void {
  writeJsonFile(stateFile(home), state);
}

export function clearState(home: string): void {
  rmSync(stateFile(home), { force: true });
}

/** The URL of the stack that runs on this environment's AGORA_HOME, or null if none runs. */
export async function runningStackUrl(env: NodeJS.ProcessEnv): Promise<string | null> {
  const { home } = readSettings(env);
  return lockHolder(lockFolder(home)) ? readState(home).url : null;
}
