import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

/** A `sleep` for a sandbox, which can be told from any other process on the host. */
export function sleeper(): { command: string; isRunning(): boolean; end(): void } {
  const seconds = `50.${randomInt(2 ** 47)}`;
  const isIt = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  const pids = (): number[] => readdirSync('/proc').filter(isIt).map(Number);
  return {
    command: `setsid --wait sleep ${seconds}`,
    isRunning: () => pids().length > 0,
    end(): void {
      for (const pid of pids()) process.kill(pid);
    },
  };
}
