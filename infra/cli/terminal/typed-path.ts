import { resolve } from 'node:path';
import { findWorkDir } from '../../stack/settings.ts';

/** A path as the user meant it, also under `npm run`. */
export function typedPath(path: string): string {
  return resolve(findWorkDir(process.env), path);
}
