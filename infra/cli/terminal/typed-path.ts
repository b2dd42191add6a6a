import { resolve } from 'node:path';
import { findWorkDir } from '../../stack/settings.ts';

/** Resolves a path from the folder in which the user typed the command, also under `npm run`. */
export function typedPath(path: string): string {
  return resolve(findWorkDir(process.env), path);
}
