import { execa } from 'execa';
import { installerEnv } from '../environment.ts';
import { indent } from '../errors.ts';

const STEP_TIMEOUT_MS = 15 * 60_000;
const MAX_QUOTED_LINES = 4;

/** One way to install a server, such as micromamba or Debian's package. */
export interface Installer {
  name: string;
  /** Installs into a folder that does not exist yet, and returns the folder of the executables. */
  installInto(folder: string, run: Run): Promise<string>;
}

/** Runs one command of an install, and returns its stdout. */
export type Run = (command: string, args: string[], cwd?: string) => Promise<string>;

export function stepRunner(env: NodeJS.ProcessEnv, cancelSignal: AbortSignal | undefined): Run {
  return async (command, args, cwd) => {
    const result = await execa(command, args, {
      cwd,
      env: { ...installerEnv(env), NO_COLOR: '1' },
      extendEnv: false,
      stdin: 'ignore',
      timeout: STEP_TIMEOUT_MS,
      cancelSignal,
      reject: false,
    });
    if (!result.failed) return result.stdout;
    const complaint = result.stderr?.trim() || result.shortMessage || '';
    throw new Error(`\n${indent(complaint.split('\n').slice(-MAX_QUOTED_LINES).join('\n'))}`);
  };
}
