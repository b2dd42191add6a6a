import { readFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { expect, vi } from 'vitest';

/** Waits until a script has written this many process ids to a file, one a line. */
export function pidsIn(file: string, count: number): Promise<number[]> {
  return vi.waitFor(() => {
    const pids = readFileSync(file, 'utf8').split('\n').filter(Boolean).map(Number);
    expect(pids).toHaveLength(count);
    return pids;
  }, 30_000);
}

/** A zombie does not count: it has ended, whether or not anything collects it. */
export function isRunning(pid: number): boolean {
  return /^[^Z]/.test(execaSync('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false }).stdout.trim());
}

const LINGER = `sh -c 'echo $$ >> pids; exec sleep 120'`;

const IN_THE_GROUP = [`${LINGER} &`, `(env -i ${LINGER} &)`, `(trap '' TERM HUP; ${LINGER}) &`];
/** An orphan that only its marker gives away, and an unmarked child that only its parent does. */
const ESCAPED = [`(setsid ${LINGER} &)`, `(env -i setsid ${LINGER}; true) &`];

/** Lines of shell that each leave a process behind, which holds stdout open and adds its id to `pids`. */
export const STRAGGLERS = process.platform === 'linux' ? [...IN_THE_GROUP, ...ESCAPED] : IN_THE_GROUP;
