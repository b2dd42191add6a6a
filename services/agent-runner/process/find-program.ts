import { delimiter, resolve } from 'node:path';
import which from 'which';

/** The folders in which the system looks for a program when PATH is not set. */
const DEFAULT_PATH = '/usr/bin:/bin';

/** The executable that a process started in `cwd` with this PATH would run as `program`, or null. */
export function findProgram(program: string, cwd: string, path = DEFAULT_PATH): Promise<string | null> {
  if (program.includes('/')) return which(resolve(cwd, program), { nothrow: true });
  const folders = path.split(delimiter).map((folder) => resolve(cwd, folder));
  return which(program, { path: folders.join(delimiter), nothrow: true });
}
