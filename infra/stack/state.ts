/** What `agora up` writes down for the other commands, and for its successor should it be killed. */
import { rmSync } from 'node:fs';
import { z } from 'zod';
import { parseJson, readIfPresent, writeJsonFile } from './files.ts';
import { lockFolder, stateFile } from './home.ts';
import { lockHolder } from './process/lock.js';
import { STOP_STAGES } from './process/program.ts';
import { readSettings } from './settings.ts';

/** What the services have reported since this `agora up` began. */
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
      /** Its latest process, which may have died since. */
      identity: z.object({ pid: z.int().positive(), started: z.string() }).nullable(),
      stop: z.object({
        stage: z.enum(STOP_STAGES),
        signal: z.enum(['SIGTERM', 'SIGINT']),
        graceMs: z.number(),
      }),
      /** The calls that it must finish before it stops. */
      waitingFor: z.array(z.string()).optional(),
    }),
  ),
});
export type State = z.infer<typeof stateSchema>;

export const EMPTY_STATE: State = { url: null, natsUrl: null, mongodbUrl: null, losses: [], parts: [] };

/** A damaged file counts as none, so that it never stands in the way of a start. */
export function readState(home: string): State {
  return parseJson(readIfPresent(stateFile(home)) ?? '', stateSchema) ?? EMPTY_STATE;
}

export function writeState(home: string, state: State): void {
  writeJsonFile(stateFile(home), state);
}

export function clearState(home: string): void {
  rmSync(stateFile(home), { force: true });
}

/** The gateway of the `agora up` that runs on this environment's AGORA_HOME, if one does. */
export async function runningStackUrl(env: NodeJS.ProcessEnv): Promise<string | null> {
  const { home } = readSettings(env);
  return lockHolder(lockFolder(home)) ? readState(home).url : null;
}
