import { accessSync, constants, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { OWNER_ONLY_FOLDER, readJsonFile, writeJsonFile } from './files.ts';

/** The version of AGORA_HOME's layout. Raise it, and migrate in `openHome`, when a file moves or changes shape. */
const LAYOUT_VERSION = 1;

const layoutSchema = z.object({ version: z.int() });

const layoutFile = (home: string): string => join(home, 'layout.json');
export const stateFile = (home: string): string => join(home, 'state.json');
export const lockFolder = (home: string): string => join(home, 'lock');
export const logsFolder = (home: string): string => join(home, 'logs');
export const serverFolder = (home: string, server: string): string => join(home, server);

/** Throws an error that says what to change, unless this version of Agora can keep its data in `home`. */
export function checkHome(home: string): void {
  if (!canWriteIn(home)) {
    throw new Error(`Cannot keep data in ${home}. Set AGORA_HOME to a folder that you can write to.`);
  }
  const version = readJsonFile(layoutFile(home), layoutSchema)?.version ?? LAYOUT_VERSION;
  if (version !== LAYOUT_VERSION) {
    throw new Error(
      `${home} has layout ${version}, and this version of Agora reads layout ${LAYOUT_VERSION}. ` +
        'Upgrade Agora, or set AGORA_HOME to another folder.',
    );
  }
}

export function openHome(home: string): void {
  checkHome(home);
  mkdirSync(dirname(home), { recursive: true });
  mkdirSync(logsFolder(home), { recursive: true, mode: OWNER_ONLY_FOLDER });
  writeJsonFile(layoutFile(home), { version: LAYOUT_VERSION });
}

/** Whether the folder is writable, or could be created. */
export function canWriteIn(folder: string): boolean {
  if (!existsSync(folder)) return canWriteIn(dirname(folder));
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}
